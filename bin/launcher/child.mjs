// Runs the launched file as the main module, so that it gets each stop signal once and never outlives the launcher.
// One Ctrl-C goes to every process of the terminal, and npm and the launcher each pass theirs on. A program that
// takes a second Ctrl-C to mean "stop at once" would never stop cleanly.
import { runMain } from 'node:module';

/** How long a relayed signal waits for the real one, which may be a moment behind. */
const RELAY_WAIT_MS = 50;
/** Word of a signal this soon after that signal is an echo of it. */
const ECHO_MS = 1_000;

/** @type {Map<string | symbol, number>} */
const lastSeenMs = new Map();

// A listener would see signals too, but would also keep them from ending a program that has no listener of its own.
process.emit = new Proxy(process.emit, {
  apply(emit, self, args) {
    if (String(args[0]).startsWith('SIG')) lastSeenMs.set(args[0], performance.now());
    return Reflect.apply(emit, self, args);
  },
});

/** @param {NodeJS.Signals} signal */
function raiseUnlessSeen(signal) {
  const since = performance.now() - ECHO_MS;
  setTimeout(() => {
    if ((lastSeenMs.get(signal) ?? -Infinity) > since) return;
    // On Windows a signal to oneself ends the process without calling its listeners.
    if (!process.emit(signal, signal)) process.kill(process.pid, signal);
  }, RELAY_WAIT_MS).unref();
}

process.on('message', (signal) => raiseUnlessSeen(/** @type {NodeJS.Signals} */ (signal)));
process.on('disconnect', () => raiseUnlessSeen('SIGTERM'));
process.channel?.unref();

process.argv.splice(1, 1);
runMain();
