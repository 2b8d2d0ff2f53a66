// Keeps the cause through the reading of bodies and files, whole or as streams.

import {listen} from './builtins.js';
import {SERVICE_COST, begin, carry, drop, finish, follow} from './cause.js';
import {wrap, wrapClass, wrapGetter} from './wrap.js';

/** The content types of responses that are not meant to end. */
const ENDLESS_TYPES = /event-stream|ndjson|jsonl|json-seq|stream\+json|json-stream|x-mixed-replace|grpc|connect\+|^(audio|video)\//;

for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
  wrap(Response.prototype, name, (read, response, args) => {
    const promise = Reflect.apply(read, response, args);
    const endless = response?.headers?.get('content-type')?.includes('event-stream');
    return follow(promise, endless ? null : begin(`the body of ${response?.url}`, carry(SERVICE_COST)));
  });
  wrap(Blob.prototype, name, (read, blob, args) => follow(Reflect.apply(read, blob, args), begin('the reading of a file', carry(SERVICE_COST))));
}

/** @type {WeakMap<FileReader, import('./cause.js').Work | null>} */
const fileReads = new WeakMap();
// A reader's listeners are called in the order of their adding, and ours must be the first.
wrapClass('FileReader', (target, args, newTarget) => {
  const reader = Reflect.construct(target, args, newTarget);
  for (const type of ['load', 'error']) listen(reader, type, () => finish(fileReads.get(reader)));
  listen(reader, 'abort', () => drop(fileReads.get(reader)));
  return reader;
});
for (const name of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
  wrap(FileReader.prototype, name, (read, reader, args) => {
    Reflect.apply(read, reader, args);
    fileReads.set(reader, begin('the reading of a file', carry(SERVICE_COST)));
  });
}

/**
 * What each stream that will end is a stream of, and likewise each reader of one.
 * @type {WeakMap<object, string>}
 */
const streamLabels = new WeakMap();

wrapGetter(Response.prototype, 'body', (get, response, args) => {
  const body = Reflect.apply(get, response, args);
  if (!body || !response.url) return body; // a response that the page made has the page's own stream
  const {headers} = response;
  if (headers.has('content-length') || !ENDLESS_TYPES.test(headers.get('content-type'))) streamLabels.set(body, `the body of ${response.url}`);
  return body;
});
wrap(Blob.prototype, 'stream', (open, blob, args) => {
  const stream = Reflect.apply(open, blob, args);
  streamLabels.set(stream, 'the reading of a file');
  return stream;
});

for (const name of ['getReader', 'pipeThrough', 'tee']) {
  wrap(ReadableStream.prototype, name, (derive, stream, args) => {
    const derived = Reflect.apply(derive, stream, args);
    const label = streamLabels.get(stream);
    if (label) for (const each of name === 'tee' ? derived : [derived]) streamLabels.set(each, label);
    return derived;
  });
}

/**
 * A body may come in any number of chunks, so they do not count as carries.
 * @type {import('./wrap.js').Wrapper}
 */
function followRead(read, source, args) {
  const promise = Reflect.apply(read, source, args);
  const label = streamLabels.get(source);
  return label ? follow(promise, begin(label, carry(0))) : promise;
}

wrap(ReadableStreamDefaultReader.prototype, 'read', followRead);
wrap(ReadableStreamBYOBReader.prototype, 'read', followRead);
wrap(ReadableStream.prototype, 'pipeTo', followRead);
for (const name of ['values', Symbol.asyncIterator]) {
  wrap(ReadableStream.prototype, name, (iterate, stream, args) => {
    const iterator = Reflect.apply(iterate, stream, args);
    const label = streamLabels.get(stream);
    if (label) {
      streamLabels.set(iterator, label);
      wrap(iterator, 'next', followRead);
    }
    return iterator;
  });
}
