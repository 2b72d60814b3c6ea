import type { FunctionPool } from './function-pool.ts';
import type { Functions } from './functions.ts';
import { fits } from './iam/policies.ts';
import { type Deployment, miswired } from './template.ts';

const API_ID = 'rehearsal';
const DEFAULT_TIMEOUT_MS = 29_000;

export interface Route {
  /** Or `ANY`. */
  method: string;
  /** Such as `/{proxy+}`. */
  resource: string;
  target: FunctionPool;
  timeoutMs: number;
  streams: boolean;
}

/** A deployed REST API. */
export interface RestApi {
  id: string;
  stage: string;
  binaryMediaTypes: string[];
  routes: Route[];
  /** Whether the function's own policy lets API Gateway call it for this request. */
  mayInvoke(target: FunctionPool, method: string, path: string): boolean;
}

interface MethodProperties {
  HttpMethod: string;
  ResourceId: string;
  AuthorizationType?: string;
  ApiKeyRequired?: boolean;
  Integration: { Type: string; Uri?: string; TimeoutInMillis?: number; ResponseTransferMode?: string };
}

interface PermissionProperties {
  FunctionName: string;
  Principal: string;
  SourceArn?: string;
}

export function readRestApi(deployment: Deployment, functions: Functions): RestApi {
  function only(type: string): string {
    const [id, other] = deployment.idsOf(`AWS::ApiGateway::${type}`);
    if (!id || other) throw miswired(`it needs exactly one AWS::ApiGateway::${type}`);
    return id;
  }
  /** Creates each resource of a type; `make` says what it comes to. */
  function each<Properties, Made>(type: string, make: (properties: Properties, id: string) => Made): Made[] {
    return deployment.idsOf(type).map((id) => {
      deployment.created(id, { Ref: id });
      return make(deployment.propertiesOf(id), id);
    });
  }

  const { BinaryMediaTypes = [] } = deployment.propertiesOf<{ BinaryMediaTypes?: string[] }>(only('RestApi'));
  // A resource's id is its path here, which saves a table of them.
  deployment.created(only('RestApi'), { Ref: API_ID, RootResourceId: '' });
  for (const id of deployment.idsOf('AWS::ApiGateway::Resource')) {
    const { ParentId, PathPart } = deployment.propertiesOf<{ ParentId: string; PathPart: string }>(id);
    deployment.created(id, { Ref: `${ParentId}/${PathPart}` });
  }
  deployment.created(only('Deployment'), { Ref: 'deployment' });
  const { StageName: stage } = deployment.propertiesOf<{ StageName: string }>(only('Stage'));
  deployment.created(only('Stage'), { Ref: stage });

  const routes = each('AWS::ApiGateway::Method', (method: MethodProperties, id): Route => {
    const { Type, Uri = '', TimeoutInMillis: timeoutMs = DEFAULT_TIMEOUT_MS } = method.Integration;
    if (Type !== 'AWS_PROXY' || method.ApiKeyRequired || (method.AuthorizationType ?? 'NONE') !== 'NONE') {
      throw miswired(`${id} is not an open Lambda proxy, and no other method is supported`);
    }
    const streams = method.Integration.ResponseTransferMode === 'STREAM';
    const call = streams
      ? /2021-11-15\/functions\/(.+)\/response-streaming-invocations$/
      : /\/functions\/(.+)\/invocations$/;
    const target = functions.find(call.exec(Uri)?.[1] ?? Uri, id);
    return { method: method.HttpMethod, resource: method.ResourceId || '/', target, timeoutMs, streams };
  });
  const permissions = each('AWS::Lambda::Permission', (permission: PermissionProperties, id) => ({
    target: functions.find(permission.FunctionName, id),
    principal: permission.Principal,
    source: permission.SourceArn ?? '*',
  }));

  return {
    id: API_ID,
    stage,
    binaryMediaTypes: BinaryMediaTypes,
    routes,
    mayInvoke(target, method, path) {
      const source = deployment.arn('execute-api', `${API_ID}/${stage}/${method}${path}`);
      return permissions.some(
        (given) =>
          given.target === target && given.principal === 'apigateway.amazonaws.com' && fits(given.source, source),
      );
    },
  };
}

/** The route with the longest resource wins, as the more specific. */
export function matchRoute(
  routes: Route[],
  method: string,
  path: string,
): { route: Route; parameters: Record<string, string> | null } | undefined {
  const depthOf = (route: Route): number => route.resource.replace(/\{\w+\+\}/, '').length;
  for (const route of routes.toSorted((one, other) => depthOf(other) - depthOf(one))) {
    if (route.method !== 'ANY' && route.method !== method) continue;
    const parts = route.resource.split('/').map((part) => {
      const [, name, greedy] = /^\{(\w+)(\+?)\}$/.exec(part) ?? [];
      return name ? `(?<${name}>${greedy ? '.+' : '[^/]+'})` : RegExp.escape(part);
    });
    const match = new RegExp(`^${parts.join('/')}$`).exec(path);
    if (match) return { route, parameters: match.groups ? { ...match.groups } : null };
  }
  return undefined;
}
