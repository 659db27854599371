// What the host sends: `src/scene/` makes each of these. Times are by the host's clock, in
// milliseconds, and a `date` is in seconds.

type Colour = "black" | "white";
type Seat = "first" | "second";
type Rule = "freestyle" | "standard" | "renju" | "caro";
type Opening = "free" | "pro" | "swap2" | "soosyrv8" | "taraguchi10";
type Choice = "keep" | "swap" | "add_two" | "offer_ten" | { declare: number };
type Offer = "one_back" | "two_back" | "draw" | "restart";
type Refusal = "overline" | "double_four" | "double_three" | "zone" | "mirror";
type Reason =
	| "five"
	| "full_board"
	| "two_passes"
	| "agreement"
	| "time"
	| "resignation"
	| "fork"
	| "abandoned"
	| "disputed"
	| "aborted"
	| "restarted";
type Clock =
	"none" | { fischer: { base_seconds: number; increment_seconds: number } } | { per_move: { seconds: number } };

interface Terms {
	setup: { rule: Rule; size: number; opening: Opening; passing: boolean };
	clock: Clock;
	grace_seconds: number;
	takebacks: boolean;
	private: boolean;
}

/** The computer has an empty key. */
interface Person {
	key: string;
	name: string;
}
interface Tally {
	wins: number;
	losses: number;
	draws: number;
}

interface Door {
	stage: "new" | "waiting" | "refused" | "full" | "in";
	host?: string;
	name?: string;
	number?: number;
	top_level?: number;
	event?: Plan | null;
}

type Status =
	| { kind: "free" | "watching" | "mismatch" }
	| { kind: "seeking" | "room"; terms: Terms }
	| { kind: "playing"; game?: string; opponent?: string };

interface Neighbour extends Person {
	is_bot: boolean;
	host: string | null;
	status: Status;
	record: Tally;
	has_new_key: boolean;
	is_muted: boolean;
}

interface GameRequest {
	from: Person;
	terms: Terms;
	asker_seat: Seat | null;
	is_rematch: boolean;
}
interface ChatLine {
	author: Person;
	text: string;
	is_spectator?: boolean;
}

/** Points are named as in `h8`. */
interface Board {
	size: number;
	stars: string[];
	black: string[];
	white: string[];
	last: string | null;
	row?: string[];
	offers?: string[];
	refused?: Record<string, Refusal>;
}

interface Step {
	kind: "place" | "decide" | "declare" | "offer" | "pick";
	within?: number;
	outside?: number;
	due?: number;
	choices: Choice[];
}

interface Player extends Person {
	colour: Colour;
	is_linked: boolean;
	left?: number | null;
	level?: number;
}

/** The game against the computer has no id, and a watched one no seat. */
interface Table {
	id: string | null;
	turn: number;
	terms: Terms;
	seat: number | null;
	players: Player[];
	board: Board;
	step: Step | null;
	moves: number;
	to_act: number;
	next_stone: Colour;
	idle_row: number | null;
	has_passed: boolean;
	can_act: boolean;
	can: { takeback?: boolean; draw?: boolean; restart?: boolean; pass?: boolean };
	outcome: { winner: number | null; reason: Reason; is_certified?: boolean } | null;
	is_running: boolean;
	is_final: boolean;
	is_engine_off?: boolean;
	clock_since?: number | null;
	clock_stands?: number | null;
	chat?: ChatLine[];
	spectators?: string[];
	would_abort?: boolean;
	offer_made?: Offer | null;
	offer_received?: Offer | null;
	absence?: { since: number; until: number } | null;
	claim?: { at: number; is_time: boolean } | null;
	stalls_at?: number | null;
	is_claimed_against?: boolean;
	is_catching_up?: boolean;
	times_look_false?: boolean;
	series?: Tally;
	rematch?: "possible" | "asked" | "offered" | null;
}

interface LiveGame {
	id: string;
	terms: Terms;
	players: Person[];
	through: string;
	board: Board;
	moves: number | null;
}

interface PastGame {
	id: string;
	date: number;
	opponent: Person;
	colour: Colour;
	rule: Rule;
	moves: number;
	result: "won" | "lost" | "drawn" | "none";
}

interface Replay {
	board: { size: number; stars: string[] };
	/** A pass has no point. */
	moves: (string | null)[];
	black: string;
	white: string;
	rule: Rule;
	result: Colour | "draw" | null;
	reason: Reason | null;
	sgf: string;
	/** In base 64. */
	log: string | null;
}

interface Plan {
	id: string;
	title: string;
	format: "swiss" | "round_robin" | "league" | "knockout" | "arena";
	rounds: number | null;
	terms: Terms;
}

interface Call {
	leg: { round: number; board: number; leg: number };
	opponent: Person;
	seat: Seat;
	is_ready: boolean;
	is_opponent_ready: boolean;
	is_opponent_present: boolean;
}

interface Standing extends Person {
	rank: number | null;
	first: string;
	second: string;
	is_out?: boolean;
}

interface Tournament extends Plan {
	stage: "entering" | "playing" | "between" | "closed" | "cancelled";
	round: number;
	director: string;
	is_director_present: boolean;
	is_paused: boolean;
	is_forked: boolean;
	countdown: { until: number; to: "round" | "no_show" | "end" } | null;
	entry: "none" | "applied" | "refused" | "entered" | "withdrawn";
	can_enter: boolean;
	has_bye: boolean;
	calls: Call[];
	standings: Standing[];
	/** Those of the current round. */
	boards: { players: Person[]; score: string[]; is_over: boolean; is_directors_word: boolean }[];
	own_games: string[];
}

interface Ladder {
	id: string;
	title: string;
	membership: "none" | "joining" | "member" | "excluded";
	members: number;
	standings: Standing[];
}

interface News {
	kind: string;
	name?: string;
	count?: number;
}

interface Scene {
	door: Door | null;
	you: Person & { cannot_save: boolean };
	nearby: Neighbour[];
	hall: { status: Status; asking: GameRequest | null; requests: GameRequest[] };
	chat: ChatLine[];
	live: LiveGame[];
	tables: Table[];
	computer: Table | null;
	history: PastGame[];
	replay: Replay | null;
	tournaments: Tournament[];
	ladders: Ladder[];
}

/** Each has the parts that have changed. */
type HostMessage = Partial<Scene> & { now: number; news?: News };

// The page's own.

type LineState = "connecting" | "up" | "lost" | "stopped" | "unwelcome" | "removed" | "displaced";

interface Tag {
	name: string;
	props: Record<string, any>;
	children: (Tag | string)[];
}
type Child = Tag | string | number | false | null | undefined | Child[];

interface Sheet {
	title: string;
	body: Child;
}

/** Something that a game has to say, with the answers that it takes. */
interface Prompt {
	title: string;
	detail?: string;
	answers?: [text: string, act: () => void, isLikely?: boolean][];
}
