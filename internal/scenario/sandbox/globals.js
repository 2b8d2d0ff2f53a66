// Defines a script's globals and starts it. Returns the function that takes each
// later turn: it makes the next call, or gives the report that ends the script.
(host, makeAssert, body, argsText, varsText) => {
  'use strict';
  const {parse, stringify} = JSON;
  const typeOf = (v) => Object.prototype.toString.call(v).slice(8, -1);

  // The error responses whose status the script has read since its last report: by the number of their call, or their name in ctx.
  const statusesRead = new Set();
  let copying = false; // to log or pass on a response is not to read its status
  const watchStatus = (response, source) => {
    if (typeof response?.status !== 'number' || response.status < 400) return;
    for (const key of ['status', 'statusText', 'ok'].filter((key) => Object.hasOwn(response, key))) {
      let value = response[key];
      Object.defineProperty(response, key, {
        get() {
          if (!copying) statusesRead.add(source);
          return value;
        },
        set: (next) => void (value = next),
      });
    }
  };
  // An include may have put a variable under another.
  const watchVariables = (variables) => {
    for (const [name, value] of Object.entries(variables)) {
      if (typeOf(value) !== 'Object') continue;
      watchVariables(value);
      watchStatus(value, name);
    }
  };
  const takeReads = () => {
    const sources = [...statusesRead];
    statusesRead.clear();
    return {ReadCalls: sources.filter((s) => typeof s === 'number'), ReadVars: sources.filter((s) => typeof s === 'string')};
  };
  const copy = (value, replacer) => {
    const before = copying;
    copying = true;
    try {
      return stringify(value, replacer);
    } finally {
      copying = before;
    }
  };

  // toJSON refuses what JSON would silently turn into something else.
  const toJSON = (value, name) => {
    let text;
    try {
      text = copy(value, (key, v) => {
        const type = typeof v?.then === 'function' ? 'Promise' : typeOf(v);
        if (type === 'Number' ? Number.isFinite(+v) : ['String', 'Boolean', 'Null', 'Undefined', 'Array', 'Object'].includes(type)) return v;
        throw new TypeError(`${key ? stringify(key) : 'it'} is ${type === 'Number' ? v : `of type ${type}`}${type === 'Promise' ? '; is an await missing?' : ''}`);
      });
    } catch (e) {
      throw new TypeError(`${name} must be JSON: ${e?.message}`);
    }
    if (text?.length > host.MaxData()) throw new RangeError(`${name} is larger than the limit of ${host.MaxData() >> 20} MiB`);
    return text ?? '';
  };

  const show = (v) => {
    if (v === undefined) return 'undefined';
    if (v instanceof Map || v instanceof Set) return `${typeOf(v)} ${show([...v])}`;
    try {
      return toJSON(v, '');
    } catch {
      return String(v);
    }
  };

  // A variable is a getter until it is read, and an ordinary property from then on.
  const vars = {};
  const shared = new Map(); // each key's JSON as the run has it
  const unreadGetters = new Map();
  const isUnread = (key) => unreadGetters.has(key) && Object.getOwnPropertyDescriptor(vars, key)?.get === unreadGetters.get(key);
  const define = (owner, key, value) => Reflect.defineProperty(owner, key, {value, writable: true, enumerable: true, configurable: true});
  const accept = (key, value) => {
    unreadGetters.delete(key);
    if (!define(vars, key, value) && !Reflect.set(vars, key, value)) throw new TypeError(`ctx.${key} cannot be saved, since the script has locked it or ctx`);
    shared.set(key, stringify(value));
    watchVariables({[key]: value});
  };
  const receive = (names) => {
    for (const key of parse(names)) {
      let value;
      const get = () => {
        if (value === undefined) value = parse(host.Variable(key));
        if (unreadGetters.get(key) === get && isUnread(key)) accept(key, value);
        return value;
      };
      if (Reflect.defineProperty(vars, key, {get, set(next) { define(this, key, next); }, enumerable: true, configurable: true})) {
        unreadGetters.set(key, get);
        shared.set(key, 'unread');
      } else {
        accept(key, get());
      }
    }
  };
  // A getter that has been frozen or sealed could not become a property, so it is read first.
  const ctx = new Proxy(vars, {
    preventExtensions() {
      Object.values(vars);
      return Reflect.preventExtensions(vars);
    },
    defineProperty(_, key, property) {
      if (!('value' in property) && isUnread(key)) Reflect.get(vars, key);
      return Reflect.defineProperty(vars, key, property);
    },
  });
  // changes goes on past a bad key, since teardown may need the others.
  const changes = (refuse) => {
    const list = [];
    for (const Key of new Set([...Object.keys(vars), ...shared.keys()])) {
      if (isUnread(Key)) continue;
      try {
        const own = Object.hasOwn(vars, Key) ? vars[Key] : undefined;
        const same = own !== undefined && shared.get(Key)?.length > host.MaxData() && copy(own) === shared.get(Key);
        const text = same ? shared.get(Key) : toJSON(own, `ctx.${Key}`);
        if (text !== (shared.get(Key) ?? '')) list.push({Key, JSON: text});
        shared.set(Key, text);
      } catch (e) {
        refuse(e);
      }
    }
    return list;
  };
  receive(varsText);

  const calls = [];
  const toolErrors = new Map();
  let made = 0;
  const callTool = (tool, input = {}) => {
    if (typeof tool !== 'string') throw new TypeError(`callTool needs a tool's name, not ${show(tool)}`);
    if (typeOf(input) !== 'Object') throw new TypeError(`the input of ${tool} must be an object, not ${show(input)}`);
    const call = {tool, input: toJSON(input, `the input of ${tool}`), line: host.Line()};
    const promise = new Promise((resolve, reject) => Object.assign(call, {resolve, reject}));
    promise.catch(() => {});
    calls.push(call);
    // Not the promise itself, whose then an await would bypass.
    const watched = (method) => (...handlers) => {
      call.awaited = true;
      return promise[method](...handlers);
    };
    return {then: watched('then'), catch: watched('catch'), finally: watched('finally')};
  };

  const makeCall = (call) => {
    const answer = host.Call({Kind: 'call', Text: call.tool, Value: call.input, Line: call.line, Changes: changes(() => {}), ...takeReads()});
    receive(answer.Vars);
    if (!answer.Error) {
      const output = answer.Output ? parse(answer.Output) : undefined;
      watchStatus(output, made);
      return call.resolve(output);
    }
    const error = new Error(answer.Error);
    toolErrors.set(error, {Call: made, Line: call.line});
    call.reject(error);
  };

  const log = (...values) => host.Log(values.map((v) => (typeof v === 'string' ? v : show(v))).join(' '));
  const console = {log, info: log, warn: log, error: log, debug: log};
  for (const [name, value] of Object.entries({callTool, ctx, console, args: parse(argsText), assert: makeAssert(host, show)})) {
    Object.defineProperty(globalThis, name, {
      get: () => value,
      set() {
        throw new TypeError(`${name} cannot be replaced`);
      },
    });
  }

  const failed = (Text, Line = 0) => ({Kind: 'failed', Text, Line});
  const thrown = (e) => ({
    ...failed(e instanceof Error ? String(e) : `the script threw ${show(e)}`, +/\bscript:(\d+):/.exec(e?.stack)?.[1] || 0),
    ...toolErrors.get(e),
  });

  let ending;
  body().then((value) => (ending = {value}), (error) => (ending = {error}));

  const conclude = () => {
    if (!ending) return failed('the script was stopped: it awaits a promise that nothing can settle', calls.at(-1)?.line);
    if ('error' in ending) return thrown(ending.error);
    const loose = calls.find((call, i) => i >= made || !call.awaited);
    if (loose) return failed(`the call of ${loose.tool} was not awaited`, loose.line);
    const unhandled = host.Unhandled();
    if (unhandled.length > 0) return thrown(unhandled[0]);
    try {
      return {Kind: 'done', Value: toJSON(ending.value, 'what the script returns')};
    } catch (e) {
      return thrown(e);
    }
  };

  return () => {
    if (!ending && made < calls.length) return void makeCall(calls[made++]);
    let report = conclude();
    const Changes = changes((e) => (report = report.Kind === 'done' ? failed(e.message) : report));
    return {...report, Changes, ...takeReads()};
  };
}
