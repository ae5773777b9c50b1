// The data that the bot publishes, and the parts of MediaWiki's own script that this one uses.

type Value = number | string;
/** A number, a variable's name, or an operator with its operands. */
type Formula = number | string | [string, ...any[]];
type Sentences = { when: Formula; parts: (string | [string, Formula])[] }[];
type Requirement = { formula: Formula; words: string; isCondition: boolean }[];

interface Trait {
  kind: string;
  name: string;
  level: number;
  detail: string;
  description: string;
  terms: Record<string, Value>;
  start: number;
}
/** Traits by their keys. */
type Build = Map<string, Trait>;
/** Payments: what each is for, its pool (null for the game's currency), and its points. */
type Paid = [string, string | null, number][];

interface Scope {
  trait?: Trait;
  rank?: number;
  group?: string;
  functions?: Record<string, (...given: any[]) => Value>;
}

interface Creation {
  applies: boolean;
  hasPrices: boolean;
  hasFree: boolean;
  isSplit: boolean;
  free: Formula[];
  freeUpTo: Formula | null;
  freePoints: Formula;
  spread: number[];
  pool: string | null;
}

interface Kind {
  key: string;
  noun: string;
  field: string;
  singular: string;
  label: string;
  about: string;
  shape: string;
  written: string | null;
  groups: Record<string, string[]>;
  words: Record<string, number>;
  signed: boolean;
  pool: string | null;
  ranked: boolean;
  isList: boolean;
  isOpen: boolean;
  isFinal: boolean;
  hasPrices: boolean;
  hasOwnCost: boolean;
  hasFields: boolean;
  afterApproval: string;
  start: Formula;
  names: string[];
  ownNames: string[];
  aliases: Record<string, string>;
  terms: Record<string, string | string[]>;
  modifiers: Record<string, [number, number, number]>;
  statedPrice: boolean;
  pricedNames: string[];
  byName: Record<string, { steps: [Formula, boolean][]; bounds: (Formula | null)[] }>;
  free: Formula;
  maxRefund: Formula | null;
  groupCost: Formula | null;
  dropCost: Formula | null;
  mayLower: Formula;
  creation: Creation | null;
  pricedWith: string[];
  narrows: string | null;
  needs: Requirement;
  requires: Record<string, Requirement>;
  favours: Record<string, string[]>;
  starts: Record<string, Record<string, number>>;
  typeField: string | null;
  waits: boolean;
}

interface Limit {
  code: string;
  severity: string;
  formula: Formula;
  kind: string | null;
  ofEach: string;
  atCreation: boolean;
  pool: string;
  /** The game's own words, and then the usual ones. The first that say anything are used. */
  messages: Sentences[];
  fixes: Sentences[];
  /** Only for a game's own rule. */
  explanation: string;
}

interface Game {
  id: string;
  title: string;
  currency: string;
  left: string;
  starting: number | null;
  kinds: Kind[];
  values: Record<string, Formula>;
  pools: Record<string, { size: Formula; minimum: number; source: Sentences; needs: Requirement }>;
  limits: Limit[];
  remark: Sentences;
  /** Each template for its sheets, with whether it is the wiki's own. */
  templates: Record<string, boolean>;
  /** The bot's name for each field, by its folded name. # stands for a number. */
  fields: Record<string, string>;
  theirFields: string[];
  /** The field that holds the rank of what another names. */
  rankFields: Record<string, string>;
  powerTemplate: string;
  /** The page that holds a blank sheet. */
  blank: string;
  /** The prefix and the number of the namespace for new sheets. */
  home: string;
  namespace: number;
  /** If the bot has dice for it: each field of a move, with its choices and the kinds of trait that it names. */
  challenge?: { fields: [string, string[], string[]][]; hasOpponents: boolean };
}

interface Standing {
  earned: number | null;
  isApproved: boolean;
  isWhole: boolean;
  hasErrors: boolean;
  /** The text of each field that the bot read, with the keys of its traits. */
  readings: Record<string, [string, string[]]>;
  build: Partial<Trait>[];
  paid: Paid;
  created: Record<string, number>;
  floors: Record<string, [number, number][]>;
  corrections: Record<string, Record<string, Paid>>;
  /** The traits that have changed since the character's creation. */
  changed: string[];
  excused: Record<string, number>;
  /** Findings that only the bot can work out: their traits, their field, their severity and their words. */
  notes: [string[], string | null, string, string][];
  lessons: string[];
  game?: string;
  isPrivate?: boolean;
}

interface Problem {
  code: string;
  severity: string;
  message: string;
  fix: string;
  /** The key of its trait, and the noun of its kind, if it has those. */
  key?: string;
  kind?: string;
}

/** The traits that some fields were read as, by each field's name and text. */
type Readings = Record<string, Trait[]>;
/** New forms of traits by their keys, with null for one that is to go. */
type Changes = Map<string, Trait | null>;

interface Decision {
  verb: string;
  words: string;
  page: string;
  text: string;
  blanks: string[];
}

interface QueueItem {
  title: string;
  said: string;
  details: string[];
  decisions: Decision[];
  diff: string;
  page: string;
}

interface People {
  groups: string[];
  names: string[];
}

interface Queue {
  staff: People;
  narrators: People;
  currency: string;
  amountField: string;
  entries: Record<string, string>;
  /** The template for a plot, and its fields for the name, the date and the cast. */
  plot: [string, string, string, string];
  sections: { heading: string; total: number; items: QueueItem[] }[];
}

/** Each character's title, the time of its page's first revision, and its game. */
type Characters = [title: string, created: string, game: string, id: number, number: number, owner: string][];

declare const SITE: { bots: string[]; dashboard: string; style: string };
declare const mw: {
  config: { get(name: string): any };
  loader: { addStyleTag(css: string): void };
};
