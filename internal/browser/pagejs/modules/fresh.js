// Content is fresh until the short timers begun by the task that inserted it have run, since they may wire it up.

import {round} from './cause.js';
import {onInsertions, watchesInsertions} from './insertions.js';
import {parentOf} from './tree.js';
import {later} from './turns.js';

/**
 * What one task has done. Tasks that follow each other closely may count as one.
 * @typedef {object} Task
 * @property {number} timers its short timers that have not run
 * @property {MutationRecord[][]} changes
 * @property {boolean} parsing whether the document was being parsed, and so is all new
 */

/** One input waits for this many tasks at most, since a page may draw the element anew without end. */
const MAX_FRESH_TASKS = 3;

/** @type {Task | null} */
let runningTask = null;
/** @type {Set<Task>} */
const tasksWithTimers = new Set();

function thisTask() {
  if (runningTask) return runningTask;
  const task = runningTask = {timers: 0, changes: /** @type {MutationRecord[][]} */ ([]), parsing: !watchesInsertions()};
  later(() => {
    if (runningTask === task) runningTask = null;
  });
  return task;
}

/** Notes that a new task has begun. */
export function startTask() {
  runningTask = null;
}

onInsertions((records) => thisTask().changes.push(records));

/** Notes a short timer of the running task, and returns what to call once when it has run or been cleared. */
export function noteShortTimer() {
  const task = thisTask();
  task.timers++;
  tasksWithTimers.add(task);
  return () => {
    if (--task.timers === 0) tasksWithTimers.delete(task);
  };
}

/**
 * @param {Task} task
 * @param {Set<Node>} nodes
 */
function insertedAny(task, nodes) {
  return task.parsing || task.changes.some((records) => records.some(({addedNodes}) => {
    for (let i = 0; i < addedNodes.length; i++) if (nodes.has(addedNodes[i])) return true;
    return false;
  }));
}

/** The tasks that the input to come has waited for. */
let waitedFor = {round, tasks: /** @type {Set<Task>} */ (new Set())};

/**
 * Whether input to el should wait.
 * @param {Element} el
 */
export function isFresh(el) {
  if (!tasksWithTimers.size) return false;
  /** @type {Set<Node>} */
  const around = new Set();
  for (let /** @type {Element | null} */ node = el; node; node = parentOf(node)) around.add(node);
  const task = [...tasksWithTimers].find((each) => insertedAny(each, around));
  if (!task) return false;
  if (waitedFor.round !== round) waitedFor = {round, tasks: new Set()};
  if (waitedFor.tasks.size < MAX_FRESH_TASKS) waitedFor.tasks.add(task);
  return waitedFor.tasks.has(task);
}
