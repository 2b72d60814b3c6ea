import { Duration, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { Alarm, ComparisonOperator, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Subscription, SubscriptionProtocol, Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { conditionsOf } from './conditions.ts';
import type { Watched } from './signals.ts';

/** The alarms, and the topic that hears when each starts and ends. */
export class Alarms extends Construct {
  readonly topic: Topic;
  readonly all: Alarm[];

  constructor(scope: Construct, id: string, watched: Watched) {
    super(scope, id);
    const { alarmEmail, runbookUrl } = watched.settings;
    this.topic = this.#createTopic();
    if (alarmEmail) {
      new Subscription(this, 'Email', {
        topic: this.topic,
        protocol: SubscriptionProtocol.EMAIL,
        endpoint: alarmEmail,
      });
    }

    const action = new SnsAction(this.topic);
    this.all = conditionsOf(watched).map(({ id: name, entry, summary, ...condition }) => {
      const alarm = new Alarm(this, name, {
        alarmDescription: `${summary} Runbook: ${runbookUrl}#${entry}`,
        comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
        evaluationPeriods: 1,
        treatMissingData: TreatMissingData.NOT_BREACHING,
        ...condition,
      });
      alarm.addAlarmAction(action);
      alarm.addOkAction(action);
      // An alarm on silence would go off while the domain is still being made. The API's function comes after it.
      if (condition.treatMissingData) alarm.node.addDependency(watched.api.function);
      return alarm;
    });
  }

  #createTopic(): Topic {
    const principals = [new ServicePrincipal('cloudwatch.amazonaws.com')];
    // CloudWatch may not use SNS's own key, `alias/aws/sns`: alarms would be dropped without a word.
    const masterKey = new Key(this, 'Key', {
      description: "Encrypts Gossamer's alarms",
      enableKeyRotation: true,
      removalPolicy: RemovalPolicy.DESTROY,
      pendingWindow: Duration.days(7),
    });
    masterKey.addToResourcePolicy(
      new PolicyStatement({ principals, actions: ['kms:Decrypt', 'kms:GenerateDataKey*'], resources: ['*'] }),
    );
    const topic = new Topic(this, 'Topic', { masterKey, enforceSSL: true });
    // The policy that enforces TLS replaces the default one, which is what lets CloudWatch in.
    topic.addToResourcePolicy(
      new PolicyStatement({
        principals,
        actions: ['sns:Publish'],
        resources: [topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );
    return topic;
  }
}
