import { RemovalPolicy } from 'aws-cdk-lib';
import { EbsDeviceVolumeType } from 'aws-cdk-lib/aws-ec2';
import { Domain, EngineVersion, type IDomain, TLSSecurityPolicy } from 'aws-cdk-lib/aws-opensearchservice';
import { Construct } from 'constructs';
import type { BundledFunction } from './bundled-function.ts';
import type { SearchSize } from './props.ts';
import type { Settings } from './settings.ts';

const ZONES = 3;

/** The index of the pages, on a domain of its own or on one that exists. */
export class Search extends Construct {
  readonly domain: IDomain;
  readonly #index: string;

  constructor(scope: Construct, id: string, settings: Settings) {
    super(scope, id);
    this.#index = settings.searchIndex;
    this.domain = settings.searchDomain ?? createDomain(this, settings.searchSize);
  }

  connect(user: BundledFunction, right: 'read' | 'write'): void {
    user.addEnvironment('GOSSAMER_SEARCH_ENDPOINT', `https://${this.domain.domainEndpoint}`);
    user.addEnvironment('GOSSAMER_SEARCH_INDEX', this.#index);
    const index = `${this.domain.domainArn}/${this.#index}`;
    if (right === 'read') {
      user.allow(['es:ESHttpPost'], [`${index}/_search`]);
      return;
    }
    user.allow(['es:ESHttpPost'], [`${index}/_bulk`, `${index}/_refresh`, `${index}/_delete_by_query`]);
    // The first write creates the index.
    user.allow(['es:ESHttpPut'], [index]);
  }
}

/**
 * It stands outside any VPC, which would need a service-linked role that a new account lacks. It has no policy of its
 * own, so it answers only signed requests that the signer's IAM policy allows; that shuts OpenSearch Dashboards too.
 */
function createDomain(scope: Construct, { instanceType, nodes, volumeGiB }: Required<SearchSize>): Domain {
  return new Domain(scope, 'Domain', {
    // The version that the tests and the rehearsal run.
    version: EngineVersion.OPENSEARCH_3_5,
    // Otherwise a new version replaces the domain with an empty one.
    enableVersionUpgrade: true,
    // Standby refuses any index with fewer than two replicas.
    capacity: { dataNodes: nodes, dataNodeInstanceType: instanceType, multiAzWithStandbyEnabled: false },
    ...(nodes >= ZONES && { zoneAwareness: { availabilityZoneCount: ZONES } }),
    ebs: { volumeSize: volumeGiB, volumeType: EbsDeviceVolumeType.GP3 },
    encryptionAtRest: { enabled: true },
    nodeToNodeEncryption: true,
    enforceHttps: true,
    tlsSecurityPolicy: TLSSecurityPolicy.TLS_1_2,
    // It is billed by the hour, and holds nothing that the table and the bucket do not.
    removalPolicy: RemovalPolicy.DESTROY,
  });
}
