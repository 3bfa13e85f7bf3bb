// Lets `rulespec conform` test an app as it is. It speaks version 2 of the port protocol, and
// needs nothing but node. The manual's "Porting a game" explains each option of `serve`.
"use strict";

class Misfit extends Error {}

// The outcomes that came with a request. The app takes them in place of its own dice and shuffles.
class Chance {
  #port;
  #players;
  #pending = [];
  misfit = null; // kept here too, as the app may catch what is thrown

  constructor(port, players) {
    this.#port = port;
    this.#players = players;
  }

  load({ chance = [], deal }) {
    // An app may take the cards of a deal from its deck one by one.
    const draws = ({ kind, of, deck }) =>
      kind === "deal" && deck ? deal[of].map((card) => ({ kind: "draw", of, card, deck })) : [];
    this.#pending = chance.flatMap((outcome) => [outcome, ...draws(outcome)]);
    this.misfit = null;
  }

  // The outcomes still to take. A deck is told both as orders and as cards, so neither is owed.
  get owed() {
    return this.#pending.filter(({ deck, order }) => !deck && !(order?.length < 2));
  }

  shuffle = (items) => {
    const names = [...items].map((item) => nameOf(this.#port, item));
    if (names.length < 2) return [...items];
    const told = ({ order }) => order.map((name) => merged(this.#port, name));
    const fits = (outcome) => outcome.order && sameItems(told(outcome), names);
    const outcome = this.#take(fits, () => {
      const near = this.#pending.find(({ order }) => order);
      const opening = `The app shuffles ${names.length} items`;
      if (!near) return `${opening}, but the rules do not.`;
      const say = (what, odd) => (odd.length ? ` ${what}: ${odd.join(", ")}.` : "");
      const extra = say("Too many", without(names, told(near)));
      const lacking = say("Missing", without(told(near), names));
      return `${opening}, but not the ${near.order.length} of ${near.of}.${lacking}${extra}`;
    });
    const groups = grouped(items, (item) => nameOf(this.#port, item));
    const order = told(outcome).map((name) => groups.get(name).pop());
    return this.#port.arrange?.(order, outcome, this.#players) ?? order;
  };

  shuffleInPlace = (items) => Object.assign(items, this.shuffle(items));

  draw = (cards) => {
    const { card } = this.#next("draw");
    const at = cards.findIndex((item) => nameOf(this.#port, item) === merged(this.#port, card));
    return at >= 0 ? cards[at] : this.#fail(`The rules draw ${card}, which the app's deck lacks.`);
  };

  roll = () => this.#next("roll").face;

  pick = () => this.#next("pick").args;

  #next(kind) {
    const why = () => `The app asks for a ${kind}, but the rules have no more here.`;
    return this.#take((outcome) => outcome.kind === kind, why);
  }

  #take(fits, why) {
    const at = this.#pending.findIndex(fits);
    return at >= 0 ? this.#pending.splice(at, 1)[0] : this.#fail(why());
  }

  #fail(why) {
    this.misfit ??= why;
    throw new Misfit(why);
  }
}

// One game of the app's.
class Table {
  constructor(port, { players, parameters }) {
    Object.assign(this, { port, players, parameters, chance: new Chance(port, players) });
  }

  // Does as a request says. Returns the reply, unless that is a position.
  follow(request) {
    const { port, chance } = this;
    chance.load(request);
    try {
      if (request.op === "start") this.game = port.start(this.players, chance, this.parameters);
      else {
        const refused = this.attempt(request);
        if (refused) return { refused };
      }
      if (!chance.misfit) port.after?.(this.game, chance);
    } catch (error) {
      if (!chance.misfit) throw error;
    }
    const [left] = chance.owed;
    const misfit = chance.misfit ?? (left && `The app leaves out a ${left.kind} of ${left.of}.`);
    // Once the game is over, one throw more or less makes no difference.
    return misfit && !(this.game && port.result(this.game)) ? { misfit } : null;
  }

  // Why the app refuses a move, or null if it has made it.
  attempt({ rule, args }) {
    try {
      const answer = this.port.actions[rule](this.game, ...args);
      if (answer instanceof Promise) throw new TypeError(`The action ${rule} must not be async.`);
      return answer === false && !this.chance.misfit ? "the action returned false" : null;
    } catch (error) {
      if (error instanceof TypeError || error instanceof ReferenceError) throw error;
      return this.chance.misfit ? null : String(error?.message || error);
    }
  }
}

// A function from a request to its reply.
function answering(port) {
  let setting, catalogue, table, history, listed;

  function replayed() {
    const again = new Table(port, setting);
    for (const request of history) again.follow(request);
    again.chance.load({});
    return again;
  }

  // Each move is tried in a second game, which is played again from the start if it was made.
  function tried() {
    let spare = replayed();
    return catalogue.filter((move) => !spare.attempt(move) && (spare = replayed()));
  }

  function position() {
    const { game } = table;
    const result = port.result(game) || null;
    const view = (seat) =>
      Object.fromEntries(Object.entries(port.views).map(([name, see]) => [name, see(game, seat)]));
    // An app's list of moves is seldom meant for a game that is over.
    if (port.moves) listed = result ? [] : port.moves(game).map(moveName);
    else listed = tried().map(({ move }) => move);
    return {
      moves: [...new Set(listed)],
      mover: result ? null : port.mover(game),
      result,
      views: port.views && Array.from({ length: setting.players }, (_, seat) => view(seat)),
    };
  }

  function play(request) {
    const reply = table.follow(request);
    if (reply) return reply;
    history.push(request);
    return position();
  }

  const answers = {
    hello(request) {
      if (!(request.protocols ?? [request.protocol]).includes(2)) {
        return { error: "This port speaks version 2 of the protocol. Upgrade rulespec." };
      }
      setting = request;
      return {
        protocol: 2,
        players: port.players,
        actions: Object.keys(port.actions),
        automatic: port.automatic,
        catalogue: !port.moves,
        views: port.views && Object.keys(port.views),
        own: port.own && Object.keys(port.own),
      };
    },
    start(request) {
      const hasAction = ({ rule }) => Object.hasOwn(port.actions, rule);
      catalogue = request.catalogue?.filter(hasAction) ?? catalogue;
      [table, history] = [new Table(port, setting), []];
      return play(request);
    },
    move: (request) =>
      port.moves && !listed.includes(request.move) ? { refused: "not listed" } : play(request),
    sample(request) {
      const samples = Array.from({ length: request.times }, () => sample(port, request, setting));
      return samples.includes(undefined) ? { refused: "not offered" } : { samples };
    },
  };
  return (request) => answers[request.op](request);
}

// One outcome of the app's own chance.
function sample(port, { kind, of, items }, { players, parameters }) {
  const own = port.own[kind];
  if (kind === "roll" || kind === "pick") return own(of);
  const copy = [...items];
  if (kind === "shuffle") return own(copy) ?? copy;
  if (kind === "draw") return own(copy);
  // Where the app does not tell items apart, each is as likely to be the one that it dealt.
  const groups = grouped(items, (name) => merged(port, name));
  const anyOf = (names) => names?.splice(Math.floor(Math.random() * names.length), 1)[0];
  const names = own(players, parameters)[of]?.map((item) => nameOf(port, item));
  return names?.map((name) => anyOf(groups.get(name)) ?? name);
}

const nameOf = (port, item) => merged(port, port.name ? port.name(item) : item);
const merged = (port, name) => String(port.alike?.[name] ?? name);
const sameItems = (a, b) => a.length === b.length && without(a, b).length === 0;

function moveName([rule, ...args]) {
  const words = args.map((arg) => [arg ?? "none"].flat().join("-"));
  return words.length ? `${rule}(${words.join(", ")})` : rule;
}

function grouped(items, key) {
  const groups = new Map();
  for (const item of items) groups.get(key(item))?.push(item) ?? groups.set(key(item), [item]);
  return groups;
}

function without(names, others) {
  const groups = grouped(others, String);
  return names.filter((name) => groups.get(name)?.pop() === undefined);
}

// The order in which an app that deals one card at a time must find the cards, to give these hands.
function oneAtATime(order, hands, each) {
  const dealt = (at) => order[(at % hands) * each + Math.floor(at / hands)];
  return order.map((card, at) => (at < hands * each ? dealt(at) : card));
}

// Answers the tester on standard input and output. What the app logs goes to standard error.
function serve(port) {
  for (const key of ["start", "actions", "mover", "result"]) {
    if (!port[key]) throw new TypeError(`serve needs \`${key}\`.`);
  }
  const answer = answering(port);
  globalThis.console = new console.Console(process.stderr);
  require("node:readline")
    .createInterface({ input: process.stdin })
    .on("line", (line) => process.stdout.write(`${JSON.stringify(answer(JSON.parse(line)))}\n`));
}

module.exports = { serve, oneAtATime };
