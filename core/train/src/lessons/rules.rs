//! The rules that take away Black's advantage.

use wuzi_engine::Tactic;
use wuzi_rules::{Colour, Foul, Rule};

use super::{Chapter, Exercise, Lesson, words};
use crate::Ask;

pub(super) const CHAPTER: Chapter = Chapter {
    title: words("Renju and Swap2", "禁手与开局规则"),
    lessons: &[
        Lesson {
            id: "foul-threes",
            title: words("Renju: the double three", "三三禁手"),
            exercises: &[
                Exercise {
                    rule: Rule::Renju,
                    stones: ["f8 g8 h9 h10", "f10 g6 j9 k6"],
                    turn: Colour::Black,
                    ask: Ask::FindFoul(Foul::DoubleThree),
                    key: "h8",
                    task: words(
                        "Black moves first, which is a great advantage. So the rule called Renju forbids Black three kinds of move, called fouls. The first is two open threes with one stone. Click the point where Black may not play.",
                        "黑棋先下，优势很大，所以连珠规则禁止黑棋下三种棋，叫“禁手”。第一种是一颗棋子同时做成两个活三，即“三三禁手”。请点出黑棋不能下的那个点。",
                    ),
                    moral: words(
                        "In a game, Wuzi marks such points with a cross.",
                        "对局时，Wuzi 会用 × 标出禁手点。",
                    ),
                },
                Exercise {
                    rule: Rule::Renju,
                    stones: ["e8 f8 g8 h9 h10 k5 k6 i4 j4", "d8 f10 g6 j10 j7 m7 h5 e11 l9"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::FourThree),
                    key: "h8",
                    task: words(
                        "The crossed point would make two open threes, so you may not play there. A four-three is allowed. Find it, and win.",
                        "标着 × 的点是三三禁手，不能下。但四三不是禁手。请找出四三，然后取胜。",
                    ),
                    moral: words(
                        "Under Renju, Black's attacks end in a four-three.",
                        "在连珠规则下，黑棋要靠四三取胜。",
                    ),
                },
            ],
        },
        Lesson {
            id: "foul-fours",
            title: words("Renju: two fours, and six", "四四与长连禁手"),
            exercises: &[
                Exercise {
                    rule: Rule::Renju,
                    stones: ["e8 f8 g8 h9 h10 h11", "d8 h12 f10 j9 g6 j6"],
                    turn: Colour::Black,
                    ask: Ask::FindFoul(Foul::DoubleFour),
                    key: "h8",
                    task: words(
                        "The second foul is two fours with one stone. Click the point where Black would make them.",
                        "第二种禁手是一颗棋子同时做成两个四，即“四四禁手”。请点出这个禁手点。",
                    ),
                    moral: words(
                        "It would win in Freestyle. Under Renju it is forbidden.",
                        "这手棋在无禁手规则下能赢，在连珠规则下却不能下。",
                    ),
                },
                Exercise {
                    rule: Rule::Renju,
                    stones: ["e8 f8 g8 i8 j8", "g9 h6 i10 f5 k9"],
                    turn: Colour::Black,
                    ask: Ask::FindFoul(Foul::Overline),
                    key: "h8",
                    task: words(
                        "The third foul is an overline: six or more in a row. Click the point where Black would make one.",
                        "第三种禁手是连成六颗或更多，即“长连禁手”。请点出这个禁手点。",
                    ),
                    moral: words("Black needs exactly five.", "黑棋必须恰好五连才算赢。"),
                },
                Exercise {
                    rule: Rule::Renju,
                    stones: ["d8 e8 f8 g8 h9 h10 i9 j10", "c8 f10 g6 j7 e6 k9 i12 e11"],
                    turn: Colour::Black,
                    ask: Ask::Make(Tactic::Five),
                    key: "h8",
                    task: words(
                        "One point makes exactly five, and two open threes as well. Five comes first, so it is no foul. Play it.",
                        "有一个点能恰好五连，同时也会形成两个活三。五连优先，所以不算禁手。请下在那里。",
                    ),
                    moral: words("Exactly five always wins.", "只要恰好五连，就是胜利。"),
                },
            ],
        },
        Lesson {
            id: "white-is-free",
            title: words("Renju: White has no fouls", "白棋没有禁手"),
            exercises: &[
                Exercise {
                    rule: Rule::Renju,
                    stones: ["f10 g6 j9 k6 d5", "f8 g8 h9 h10"],
                    turn: Colour::White,
                    ask: Ask::WinBy(Tactic::DoubleThree),
                    key: "h8",
                    task: words(
                        "Now you are White. Fouls bind only Black. Make two open threes, and win.",
                        "现在你执白。禁手只限制黑棋。请做成双活三，然后取胜。",
                    ),
                    moral: words(
                        "White may make two threes, or two fours.",
                        "三三、四四，白棋都可以下。",
                    ),
                },
                Exercise {
                    rule: Rule::Renju,
                    stones: ["g9 h6 i10 f5 k9 d8", "e8 f8 g8 i8 j8"],
                    turn: Colour::White,
                    ask: Ask::Make(Tactic::Five),
                    key: "h8",
                    task: words(
                        "For White, six in a row wins like five. Win with one move.",
                        "白棋的长连和五连一样算赢。请一手取胜。",
                    ),
                    moral: words(
                        "This is White's reward for moving second.",
                        "这是对白棋后下的补偿。",
                    ),
                },
            ],
        },
        Lesson {
            id: "trap",
            title: words("Renju: the trap", "抓禁手"),
            exercises: &[
                Exercise {
                    rule: Rule::Renju,
                    stones: ["d4 F8 G8 H9 H10 k12", "e5 f6 g7 k7 e10"],
                    turn: Colour::White,
                    ask: Ask::Force,
                    key: "i9",
                    task: words(
                        "You are White. Where the ringed rows cross, Black may not play. Make a four that can be blocked only there.",
                        "你执白。圈出的两条线的交点是黑棋的禁手点。请冲一个四，让黑棋只能挡在那个点上。",
                    ),
                    moral: words(
                        "Black may not block, so White wins.",
                        "黑棋不能挡，白棋获胜。这叫“抓禁手”。",
                    ),
                },
                Exercise {
                    rule: Rule::Renju,
                    stones: ["F8 G8 H10 m9 l4 d12 e12 f12", "j9 k9 l9 k5 j6 i7 d6"],
                    turn: Colour::White,
                    ask: Ask::Force,
                    key: "i9",
                    task: words(
                        "Black has no forbidden point yet. First make a four whose block joins the ringed stones and creates one. Then aim a second four at it.",
                        "黑棋现在还没有禁手点。请先冲一个四，逼黑棋挡的那颗棋子和圈出的棋子形成禁手点，再冲第二个四去抓它。",
                    ),
                    moral: words(
                        "Black's own forced stones can build the trap.",
                        "黑棋被迫下的棋子，也能用来给它制造禁手。",
                    ),
                },
            ],
        },
        Lesson {
            id: "swap2",
            title: words("Swap2", "Swap2 开局"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["", ""],
                    turn: Colour::Black,
                    ask: Ask::SetOut,
                    key: "h8 j9 e5",
                    task: words(
                        "Swap2 is another way to make a game fair. One player sets out three stones: black, white, black. The other then chooses a colour. Set out three stones, anywhere you like.",
                        "Swap2 是另一种让对局公平的办法：一方先摆三颗棋子（黑、白、黑），再由另一方选择执黑还是执白。请随意摆三颗棋子。",
                    ),
                    moral: words(
                        "Your opponent will take the better side, so aim for an even position. They may also add two stones, and leave the choice to you.",
                        "对方会挑有利的一方，所以要尽量摆得势均力敌。对方也可以再加两颗棋子，把选择权交还给你。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["h8 i8 h9", "b2 n2"],
                    turn: Colour::White,
                    ask: Ask::TakeColour(Colour::Black),
                    key: "",
                    task: words(
                        "Your opponent has added two stones, so you choose. White moves next, whoever takes White. Which colour do you want?",
                        "对方加了两颗棋子，现在由你选择。不论谁执白，下一手都是白棋下。你要执哪一方？",
                    ),
                    moral: words(
                        "Stones that are close together, with room around them, are worth far more than stones in a corner. Black wins here whatever White plays.",
                        "互相靠近、周围空间又大的棋子，比角上的棋子有用得多。这个局面不论白棋怎么下，黑棋都能赢。",
                    ),
                },
            ],
        },
    ],
};
