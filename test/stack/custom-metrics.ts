export interface CustomMetric {
  namespace: string;
  name: string;
  dimensions: Record<string, string>;
}

/** A dashboard's body is JSON cut up by references, all of which stand inside its strings. */
function textOf(value): string {
  if (typeof value === 'string') return value;
  const join = value['Fn::Join'];
  return join ? join[1].map(textOf).join(join[0]) : 'REFERENCE';
}

export function widgetsOf(dashboard) {
  return JSON.parse(textOf(dashboard.DashboardBody)).widgets;
}

function dashboardMetrics(dashboard): CustomMetric[] {
  return widgetsOf(dashboard)
    .flatMap((widget) => widget.properties.metrics ?? [])
    .map((row) => row.filter((cell) => typeof cell === 'string'))
    .filter((row) => row.length > 0)
    .map(([namespace, name, ...pairs]) => ({
      namespace,
      name,
      dimensions: Object.fromEntries(pairs.flatMap((cell, at) => (at % 2 ? [] : [[cell, pairs[at + 1]]]))),
    }));
}

function alarmMetrics(alarm): CustomMetric[] {
  return (alarm.Metrics?.flatMap((query) => query.MetricStat?.Metric ?? []) ?? [alarm]).map((metric) => ({
    namespace: metric.Namespace,
    name: metric.MetricName,
    dimensions: Object.fromEntries((metric.Dimensions ?? []).map(({ Name, Value }) => [Name, textOf(Value)])),
  }));
}

/**
 * `customMetricsOf(template)` lists, once each, the metrics outside AWS's namespaces that the dashboards and alarms of
 * a template (its JSON, as synthesized) read.
 */
export function customMetricsOf(template): CustomMetric[] {
  const metrics = Object.values<{ Type; Properties }>(template.Resources).flatMap(({ Type, Properties }) => {
    if (Type === 'AWS::CloudWatch::Dashboard') return dashboardMetrics(Properties);
    return Type === 'AWS::CloudWatch::Alarm' ? alarmMetrics(Properties) : [];
  });
  const custom = metrics.filter((metric) => !metric.namespace.startsWith('AWS/'));
  return [...new Map(custom.map((metric) => [JSON.stringify(metric), metric])).values()];
}
