//! From five in a row to open threes.

use wuzi_engine::Tactic;
use wuzi_rules::{Colour, Rule};

use super::{Chapter, Exercise, Lesson, words};
use crate::Ask;

pub(super) const CHAPTER: Chapter = Chapter {
    title: words("Rows", "连线入门"),
    lessons: &[
        Lesson {
            id: "five",
            title: words("Five in a row", "五连"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["F8 G8 H8 I8", "e8 g9 h7 i9"],
                    turn: Colour::Black,
                    ask: Ask::Make(Tactic::Five),
                    key: "j8",
                    task: words(
                        "Black and White take turns to put a stone where two lines cross. Five of yours in an unbroken row win. You are Black, and the ringed stones are four already. Click where the fifth belongs.",
                        "黑白双方轮流把棋子下在交叉点上，先把五颗棋子连成一线的一方获胜，这叫“五连”。你执黑，圈出的棋子已有四颗。请点击第五颗该下的位置。",
                    ),
                    moral: words("Five in a row: you win.", "五连，你赢了！"),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["f6 g7 h8 i9", "j10 g8 h7 f8"],
                    turn: Colour::Black,
                    ask: Ask::Make(Tactic::Five),
                    key: "e5",
                    task: words(
                        "A row may run across, down or aslant. Slanting rows are the easiest to overlook. Make five.",
                        "横、竖、斜三个方向都算，其中斜线最容易看漏。请连成五连。",
                    ),
                    moral: words(
                        "Always look along both diagonals too.",
                        "每一手都记得看看两条斜线。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["h6 h7 h9 h10 i8", "h5 h11 g7 i9 f9"],
                    turn: Colour::Black,
                    ask: Ask::Make(Tactic::Five),
                    key: "h8",
                    task: words(
                        "The last stone need not go at the end of the row. Make five.",
                        "最后一颗不一定下在两头。请连成五连。",
                    ),
                    moral: words(
                        "Filling a gap wins just as well.",
                        "补上中间的空位，同样是五连。",
                    ),
                },
            ],
        },
        Lesson {
            id: "block-four",
            title: words("Stop a five", "挡住五连"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["e9 g8 h7 i10", "F9 G9 H9 I9"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "j9",
                    task: words(
                        "White has four in a row, and will make five with the next stone. Put your stone there first.",
                        "白棋已有四颗连在一起，下一手就是五连。请抢先占住那个点。",
                    ),
                    moral: words(
                        "Before each move, ask what the last stone threatens.",
                        "每次落子之前，先看看对方刚才那一手想做什么。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["e5 g8 h6 j9", "f6 g7 i9 j10"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "h8",
                    task: words(
                        "White is again one stone short of five, but this time there is a gap. Find it and block it.",
                        "白棋又只差一颗就是五连，不过这次中间有空位。请找出来并挡住。",
                    ),
                    moral: words(
                        "Four stones with a gap are as dangerous as four in a row.",
                        "中间有空位的四颗棋子，和连着的四颗一样危险。",
                    ),
                },
            ],
        },
        Lesson {
            id: "fours",
            title: words("Fours and open fours", "冲四与活四"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["G8 H8 I8", "f8 h9 i6"],
                    turn: Colour::Black,
                    ask: Ask::Make(Tactic::Four),
                    key: "j8",
                    task: words(
                        "A row that needs one more stone for five is called a four. One end of the ringed row is blocked. Add a stone to make a four.",
                        "再下一颗就能五连、但只有一个点能成五的棋形，叫“冲四”。圈出的三颗棋子一头已被挡住。请加一颗，做成冲四。",
                    ),
                    moral: words(
                        "White must block a four at once. It has only one point for five, though, so one stone stops it.",
                        "对方必须马上挡冲四。不过它只有一个成五点，一颗棋子就能挡住。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["G8 H8 I8", "g9 h6 j10"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::OpenFour),
                    key: "j8",
                    task: words(
                        "Four in a row with both ends free is an open four. White can block only one end. Make an open four, and then make five.",
                        "四颗连在一起、两头都空着，叫“活四”。对方只能挡住一头。请先做成活四，再连成五连。",
                    ),
                    moral: words(
                        "An open four cannot be stopped.",
                        "活四是挡不住的，做出活四就赢定了。",
                    ),
                },
            ],
        },
        Lesson {
            id: "open-three",
            title: words("The open three", "活三"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["H8 I8", "h9 g6"],
                    turn: Colour::Black,
                    ask: Ask::Make(Tactic::OpenThree),
                    key: "j8",
                    task: words(
                        "Three in a row with room at both ends is an open three: one more stone makes it an open four. Add a stone to the ringed two to make an open three.",
                        "三颗连在一起、两头都有空位，叫“活三”：再下一颗就是活四。请在圈出的两颗旁边加一颗，做成活三。",
                    ),
                    moral: words(
                        "White must answer an open three now. A move later is too late.",
                        "对方必须马上应对活三，晚一手就来不及了。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["g7 h8 i9", "h7 i8 f9"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::OpenFour),
                    key: "j10",
                    task: words(
                        "White has overlooked your open three. Make it an open four, and win.",
                        "白棋没有理会你的活三。请把它变成活四，然后取胜。",
                    ),
                    moral: words(
                        "Open three, open four, five: most first games are won like this.",
                        "活三、活四、五连：初学者的对局大多是这样分出胜负的。",
                    ),
                },
            ],
        },
        Lesson {
            id: "block-three",
            title: words("Stop an open three", "防守活三"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["h7 g10 j6", "G8 H8 I8"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "j8",
                    task: words(
                        "White has an open three. If you wait, it becomes an open four. Block it right next to either end.",
                        "白棋有一个活三，再等一手就会变成活四。请紧挨着它的任意一头挡住。",
                    ),
                    moral: words(
                        "Now it can only become a plain four, which one stone stops.",
                        "现在它最多只能变成冲四，一颗棋子就能挡住。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["h9 g7 j9", "g9 h8 i7"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "j6",
                    task: words(
                        "This time nothing is ringed. Find White's open three, and stop it.",
                        "这次没有圈出提示。请找出白棋的活三并挡住。",
                    ),
                    moral: words(
                        "Block at three. At four it is too late.",
                        "见到活三就要挡，等到活四就晚了。",
                    ),
                },
            ],
        },
        Lesson {
            id: "split-three",
            title: words("The split three", "跳活三"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["F8 G8 I8", "g9 h6 j10"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::OpenFour),
                    key: "h8",
                    task: words(
                        "An open three may have a gap. It is then called a split three. Only one point makes these stones an open four. Play it, and win.",
                        "活三中间也可以隔一个空位，这叫“跳活三”。只有一个点能把圈出的棋子变成活四。请下在那里，然后取胜。",
                    ),
                    moral: words(
                        "Split threes are easy to miss, so they often work.",
                        "跳活三不显眼，所以常常能得手。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["g8 i10 j7", "h6 h8 h9"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "h7",
                    task: words(
                        "White has a split three. Stop it.",
                        "白棋有一个跳活三。请挡住它。",
                    ),
                    moral: words(
                        "A split three can be blocked in the gap, or at either end.",
                        "跳活三有三种挡法：中间，或者任意一头。",
                    ),
                },
            ],
        },
        Lesson {
            id: "closed-three",
            title: words("The closed three", "眠三"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["F10 G10 H10 j5 j6 j7", "e10 g8 h7 l9 f5 i12"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::OpenFour),
                    key: "j8",
                    task: words(
                        "A three that is blocked at one end, like the ringed one, is a closed three. It can never become an open four. You have another three that can. Use it to win.",
                        "像圈出的这样一头被挡住的三，叫“眠三”，它变不成活四。你还有另一个三可以做成活四，请用它取胜。",
                    ),
                    moral: words(
                        "Count the free ends, and not only the stones.",
                        "不要只数有几颗棋子，还要看两头是否空着。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["d11 f8 g6 h8 k4 l10", "e11 f11 g11 i6 j7 k8"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "h5",
                    task: words(
                        "White has two threes. One is closed, and can wait. The other is open. Stop that one.",
                        "白棋有两个三：一个是眠三，不用急；另一个是活三。请挡住活三。",
                    ),
                    moral: words(
                        "An open three needs an answer now. A closed three does not.",
                        "活三必须马上应对，眠三可以先不管。",
                    ),
                },
            ],
        },
        Lesson {
            id: "who-is-faster",
            title: words("Who is faster?", "谁更快"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["F7 G7 H7", "G10 H10 I10"],
                    turn: Colour::Black,
                    ask: Ask::Force,
                    key: "i7",
                    task: words(
                        "Both sides have an open three, and it is your move. Do you need to defend? Count who makes five first, and win.",
                        "双方都有活三，现在轮到你。需要防守吗？数一数谁先成五，然后取胜。",
                    ),
                    moral: words(
                        "A four comes before a three. While you make fours, White has no time for anything else.",
                        "四比三快。只要你走的是四，对方就顾不上自己的活三。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["e6 f6 g6 f10", "g10 h10 i10 j10"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "k10",
                    task: words(
                        "You have an open three again, but look at White's row first. Do not lose.",
                        "你又有一个活三，但请先看看白棋的棋形，别输掉。",
                    ),
                    moral: words(
                        "Each move, in this order: make five, block a four, make an open four, block an open three.",
                        "每一手都按这个顺序想：自己成五、挡对方的四、自己做活四、挡对方的活三。",
                    ),
                },
            ],
        },
    ],
};
