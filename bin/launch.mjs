#!/usr/bin/env node
// `node bin/launch.mjs [FILE ARGS...]` sets the checkout up, then runs FILE under Node 24.
// This file and launcher/ must run on Node 20 before anything is installed, hence plain JavaScript and no packages.
import { dependenciesAreCurrent, installDependencies } from './launcher/dependencies.mjs';
import { findNode, installNode } from './launcher/node.mjs';
import { supervise } from './launcher/supervise.mjs';
import { say, withSetupLock } from './launcher/tools.mjs';

/** @returns {Promise<string>} The path of Node 24. */
async function setUp() {
  const found = findNode();
  if (found && dependenciesAreCurrent()) return found;
  return withSetupLock(() => {
    const node = findNode() ?? installNode();
    if (!dependenciesAreCurrent()) installDependencies(node);
    return node;
  });
}

try {
  const node = await setUp();
  const [file, ...args] = process.argv.slice(2);
  if (file) supervise(node, file, args);
  else say('The checkout is set up.');
} catch (error) {
  say(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
