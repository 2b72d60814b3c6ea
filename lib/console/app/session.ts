import { useEffect, useState } from 'preact/hooks';
import { href, navigate, parseHash } from './router.ts';

/** The folder that this script came from, whatever prefix that has. */
export const ROOT = new URL('.', import.meta.url);

const ITEM = `gossamer-key:${ROOT.pathname}`;

export const currentKey = (): string | null => localStorage.getItem(ITEM);

export function setKey(key: string | null): void {
  if (key === null) localStorage.removeItem(ITEM);
  else localStorage.setItem(ITEM, key);
  // The browser tells only the other tabs.
  dispatchEvent(new Event('storage'));
}

/** A sign-in link is `#/?key=...`. The key leaves the address at once, so that it is not copied with it. */
function takeKeyFromAddress(): void {
  const { path, query } = parseHash(location.hash);
  const key = query.get('key');
  if (!key) return;
  query.delete('key');
  setKey(key);
  navigate(href(path, Object.fromEntries(query)), { replace: true });
}

export function useKey(): string | null {
  const [key, show] = useState(() => {
    takeKeyFromAddress();
    return currentKey();
  });
  useEffect(() => {
    const update = (): void => show(currentKey());
    addEventListener('storage', update);
    addEventListener('hashchange', takeKeyFromAddress);
    return () => {
      removeEventListener('storage', update);
      removeEventListener('hashchange', takeKeyFromAddress);
    };
  }, []);
  return key;
}
