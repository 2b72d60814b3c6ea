import { App, CfnOutput, Stack } from 'aws-cdk-lib';
import { Gossamer, type GossamerProps } from 'gossamer-crawler/cdk';

const app = new App({ outdir: 'cdk.out' });
const stack = new Stack(app, 'Shop');
const crawler = new Gossamer(stack, 'Crawler', { alarmEmail: 'oncall@example.com' });
new CfnOutput(stack, 'CrawlerUrl', { value: crawler.api.url });
app.synth();

// @ts-expect-error Had the declarations decayed to `any`, this would pass.
({ alarmEmail: 1 }) satisfies GossamerProps;
