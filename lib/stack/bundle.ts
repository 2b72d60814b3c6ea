import { constants, cpSync } from 'node:fs';
import { join } from 'node:path';
import { AssetHashType, DockerImage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import { ROOT, writeCode, writeConsole } from './bundle-code.ts';

const SERVES_CONSOLE = 'lambdas/api.ts';

/**
 * One self-contained `NAME.mjs` for each entry (a path from the project's root). The AWS SDK is bundled too, so
 * that the version that was tested is the one that runs. `folders` are copied beside them, by the name that each has there.
 */
export function bundle(entries: Record<string, string>, folders: Record<string, string> = {}): Code {
  function tryBundle(outdir: string): boolean {
    writeCode(entries, outdir);
    if (entries.index === SERVES_CONSOLE) writeConsole(outdir);
    for (const [name, source] of Object.entries(folders)) {
      cpSync(source, join(outdir, name), { recursive: true, mode: constants.COPYFILE_FICLONE });
    }
    return true;
  }

  return Code.fromAsset(ROOT, {
    assetHashType: AssetHashType.OUTPUT,
    bundling: {
      local: { tryBundle },
      // The CDK asks for an image, but turns to Docker only if `tryBundle` answers false.
      image: DockerImage.fromRegistry('unused'),
      // The CDK caches a bundle under these options; were they equal, every function would get the first one's code.
      environment: entries,
    },
  });
}
