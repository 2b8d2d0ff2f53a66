// Turns of the event loop, which unlike timers are never throttled.

export const now = performance.now.bind(performance);

const turnChannel = new MessageChannel();
const postTurn = turnChannel.port2.postMessage.bind(turnChannel.port2);
/** @type {(() => void)[]} */
const turnTasks = [];
turnChannel.port1.onmessage = () => turnTasks.shift()?.();

/**
 * Runs task after the tasks that are queued now.
 * @param {() => void} task
 */
export function later(task) {
  turnTasks.push(task);
  postTurn(0);
}

/** @returns {Promise<void>} */
export const nextTurn = () => new Promise((resolve) => later(resolve));
