// Giving up with a message for the user.

/**
 * Go turns this into an error with just the message.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  throw Object.assign(new Error(message), {name: 'SeqtestError', stack: 'SeqtestError: ' + message});
}
