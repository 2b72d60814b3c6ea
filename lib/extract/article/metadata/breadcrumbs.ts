import { type Graph, ofType, textsOf, thingsOf } from './json-ld.ts';
import { piecesOf, type Scan } from './scan.ts';

const MAX_BREADCRUMBS = 20;
const SEPARATOR = /[\t\n›»>→|]| \/ /;
const LABEL = /:$|^(?:you are here|sie sind hier|vous êtes ici|breadcrumbs?)$/i;

export function readBreadcrumbs(scan: Scan, graph: Graph): string[] {
  const declared = declaredTrail(graph);
  return (declared.length > 0 ? declared : shownTrail(scan)).slice(0, MAX_BREADCRUMBS);
}

function declaredTrail(graph: Graph): string[] {
  return thingsOf(graph, ofType(graph, /BreadcrumbList/i)[0]?.itemListElement)
    .sort((a, b) => Number(textOrNumber(a.position)) - Number(textOrNumber(b.position)) || 0)
    .flatMap(({ name, item }) =>
      textsOf(name ?? (typeof item === 'object' && thingsOf(graph, item)[0]?.name)).slice(0, 1),
    );
}

function textOrNumber(value: unknown): string | number | undefined {
  return typeof value === 'string' || typeof value === 'number' ? value : undefined;
}

function shownTrail(scan: Scan): string[] {
  // A wrapper of the whole page may have a class such as `breadcrumbs-on`.
  const trail = scan.marks.trail.find(
    (mark) => mark.end > mark.start && piecesOf(scan, mark).length === mark.end - mark.start,
  );
  if (!trail) return [];
  return piecesOf(scan, trail)
    .split(SEPARATOR)
    .map((crumb) => crumb.trim())
    .filter((crumb) => /[\p{L}\p{N}]/u.test(crumb) && !LABEL.test(crumb));
}
