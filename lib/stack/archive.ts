import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import { BlockPublicAccess, Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import type { BundledFunction } from './bundled-function.ts';

const ACTIONS = { get: 's3:GetObject', put: 's3:PutObject', delete: 's3:DeleteObject' };

/** The bucket of WARC files and seed lists. */
export class Archive extends Construct {
  readonly bucket: Bucket;

  constructor(scope: Construct, id: string, removalPolicy: RemovalPolicy) {
    super(scope, id);
    this.bucket = new Bucket(this, 'Bucket', {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      encryption: BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      // An export removes its own files. This is for what a killed worker leaves: a begun upload is billed, and unlisted.
      lifecycleRules: [
        { prefix: 'exports/', expiration: Duration.days(7), abortIncompleteMultipartUploadAfter: Duration.days(1) },
      ],
      removalPolicy,
      // CloudFormation cannot delete a bucket that holds anything.
      autoDeleteObjects: removalPolicy === RemovalPolicy.DESTROY,
    });
  }

  connect(user: BundledFunction, rights: (keyof typeof ACTIONS)[]): void {
    user.addEnvironment('GOSSAMER_BUCKET', this.bucket.bucketName);
    user.allow(
      rights.map((right) => ACTIONS[right]),
      [this.bucket.arnForObjects('*')],
    );
    // Without the right to list, S3 answers 403 for a missing key, and a reader cannot tell it from a refusal.
    if (rights.includes('get')) user.allow(['s3:ListBucket'], [this.bucket.bucketArn]);
  }
}
