import { expect, test } from 'vitest';
import { createProgram, runProgram } from '../../lib/cli/program.ts';

const family = (command) => [command, ...command.commands.flatMap(family)];
const pathOf = (command) => (command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name());

function examplesOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help.split('Examples:\n')[1]?.trim().split(/\n\s*/) ?? [];
}

/** The command that a line reaches, with none of them run. */
async function parse(line) {
  const program = createProgram();
  let reached = '';
  for (const command of family(program).filter(({ commands }) => commands.length === 0)) {
    command.action(() => {
      reached = pathOf(command);
    });
  }
  const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, ''));
  await runProgram(words.slice(1), program);
  return reached;
}

test.each(family(createProgram()).map((command) => [pathOf(command), command]))(
  'the help of %s has examples that parse, in any shell',
  async (path, command) => {
    const examples = examplesOf(command);
    expect(examples).not.toEqual([]);
    for (const line of examples) {
      expect(await parse(line)).toContain(path);
      expect(line.replace(/"[^"$]*"/g, '')).not.toMatch(/['"$*|&<>\\]/);
    }
  },
);
