import { RemovalPolicy } from 'aws-cdk-lib';
import { EbsDeviceVolumeType } from 'aws-cdk-lib/aws-ec2';
import { Domain, EngineVersion, TLSSecurityPolicy } from 'aws-cdk-lib/aws-opensearchservice';
import { Construct } from 'constructs';
import type { BundledFunction } from './bundled-function.ts';

/**
 * The OpenSearch domain. It stands outside any VPC, which would need a service-linked role that a new account lacks.
 * It has no policy of its own, so it answers only signed requests that the signer's IAM policy allows.
 */
export class Search extends Construct {
  readonly domain: Domain;
  readonly #index: string;

  constructor(scope: Construct, id: string, props: { index: string }) {
    super(scope, id);
    this.#index = props.index;
    this.domain = new Domain(this, 'Domain', {
      // The version that the tests and the rehearsal run.
      version: EngineVersion.OPENSEARCH_3_5,
      capacity: { dataNodes: 1, dataNodeInstanceType: 't3.small.search', multiAzWithStandbyEnabled: false },
      ebs: { volumeSize: 20, volumeType: EbsDeviceVolumeType.GP3 },
      encryptionAtRest: { enabled: true },
      nodeToNodeEncryption: true,
      enforceHttps: true,
      tlsSecurityPolicy: TLSSecurityPolicy.TLS_1_2,
      // It is billed by the hour, and holds nothing that the table and the bucket do not.
      removalPolicy: RemovalPolicy.DESTROY,
    });
  }

  connect(user: BundledFunction, right: 'read' | 'write'): void {
    user.addEnvironment('GOSSAMER_SEARCH_ENDPOINT', `https://${this.domain.domainEndpoint}`);
    user.addEnvironment('GOSSAMER_SEARCH_INDEX', this.#index);
    const alias = `${this.domain.domainArn}/${this.#index}`;
    if (right === 'read') {
      user.allow(['es:ESHttpGet'], [`${alias}/_search`]);
      return;
    }
    user.allow(['es:ESHttpPost'], [`${alias}/_bulk`, `${alias}/_refresh`]);
    // The first write creates the index behind the alias.
    user.allow(['es:ESHttpPut'], [`${alias}-v*`]);
  }
}
