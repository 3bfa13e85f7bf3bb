/** @type {(state: State) => Record<string, number>} */
function weightsIn(state) {
  return Object.fromEntries(chances(state).map(({ move, weight }) => [move.name, weight]));
}

/** @type {(state: State) => object} */
function described(state) {
  const ended = result(state);
  return {
    moves: legalMoves(state).map(({ name }) => name),
    mover: mover(state),
    result: ended && { ...ended, scores: ended.scores.length > 0 ? ended.scores : undefined },
    chances: chances(state).length > 0 ? weightsIn(state) : undefined,
    views: Array.from({ length: game.players }, (_, seat) => view(state, seat)),
  };
}

/**
 * Let chance do what the tester says. It is null if that does not fit what chance is to do.
 * @type {(state: State, names: string[]) => { state: State, weights: object[] } | null}
 */
function following(state, names) {
  const weights = [];
  for (let made = 0; chances(state).length > 0; made++) {
    if (made === 1_000_000) fault("chance never stops moving");
    const [first] = legalMoves(state);
    const isToldOf = !BY_ITSELF.includes(first.rule);
    const move = isToldOf ? names[weights.length] : first;
    if (move === undefined || whyNot(state, move)) return null;
    if (isToldOf) weights.push(weightsIn(state));
    state = apply(state, move);
  }
  return weights.length === names.length ? { state, weights } : null;
}

/** @type {(a: any, b: any) => boolean} */
function isSame(a, b) {
  if (!isCells(a) || !isCells(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

/**
 * A function from a request of the port protocol to its reply.
 * @type {() => (request: any) => object}
 */
function newSession() {
  let version = 1;
  /** @type {State | undefined} */
  let current;

  /** @type {(request: any) => object} */
  function greet({ protocol, protocols = [protocol], players = game.players, parameters = {} }) {
    version = Math.max(...[1, 2].filter((known) => protocols.includes(known)));
    if (version < 1) return { error: "This port speaks versions 1 and 2 of the protocol." };
    const other = Object.entries(game.parameters).find(
      ([name, own]) => Object.hasOwn(parameters, name) && !isSame(parameters[name], own),
    );
    if (other) return { error: `This port was exported with another value of ${other[0]}.` };
    current = undefined;
    if (version === 2) return { protocol: 2, views: true, players: [game.players], own: ["deal"] };
    if (players === game.players) return { protocol: 1, views: true };
    return { error: `This port was exported for ${game.players} players, not ${players}.` };
  }

  /** @type {(state: State, outcomes?: { moves: string[] }[]) => object} */
  function goTo(state, outcomes = []) {
    const names = outcomes.flatMap(({ moves }) => moves);
    const reached = version === 1 ? { state, weights: undefined } : following(state, names);
    if (!reached) return { misfit: "These outcomes are not those that chance has to decide." };
    const reply = { ...described(reached.state), weights: reached.weights };
    current = reached.state;
    return reply;
  }

  return (request) => {
    if (request.op === "hello") return greet(request);
    if (request.op === "start") return goTo(setUp(request.deal ?? {}), request.chance);
    if (request.op === "sample") {
      const dealing = DEALS.find(({ name }) => name === request.of);
      if (!dealing) return { refused: "Only a deal can be sampled." };
      const samples = Array.from({ length: request.times }, () => dealOut(dealing, Math.random));
      return { samples };
    }
    if (request.op !== "move") return { error: `There is no request ${request.op}.` };
    if (!current) return { error: "No game is in progress. Send `start` first." };
    const refusal = whyNot(current, String(request.move));
    if (refusal) return { refused: `${request.move} is not legal: ${refusal.reason}.` };
    return goTo(apply(current, request.move), request.chance);
  };
}

/** @type {(node: any) => Promise<void>} */
async function serveIfMain(node) {
  // The names are put together here, so that no bundler looks for these modules.
  /** @type {(name: string) => Promise<any>} */
  const load = (name) => import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`);
  const [fs, readline, url] = await Promise.all(["fs", "readline", "url"].map(load));
  const main = fs.existsSync(node.argv[1]) && url.pathToFileURL(fs.realpathSync(node.argv[1]));
  if (!main || main.href !== import.meta.url) return;
  const answer = newSession();
  for await (const line of readline.createInterface({ input: node.stdin })) {
    if (line.trim() === "") continue;
    let reply;
    try {
      reply = answer(JSON.parse(line));
    } catch (error) {
      reply = { error: error instanceof Error ? error.message : String(error) };
    }
    node.stdout.write(`${JSON.stringify(reply)}\n`);
  }
}

const host = /** @type {any} */ (globalThis).process;
if (host?.versions?.node && host.argv?.[1]) serveIfMain(host);
