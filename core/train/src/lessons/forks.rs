//! Two threats with one stone.

use wuzi_engine::Tactic;
use wuzi_rules::{Colour, Rule};

use super::{Chapter, Exercise, Lesson, words};
use crate::Ask;

pub(super) const CHAPTER: Chapter = Chapter {
    title: words("Two threats at once", "一子两用"),
    lessons: &[
        Lesson {
            id: "double-three",
            title: words("Two open threes", "双活三"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["F8 G8 H9 H10", "f10 g6 j9 k6"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::DoubleThree),
                    key: "h8",
                    task: words(
                        "One threat is easily blocked, so make two with one stone. Find the point where the two ringed rows cross. Make two open threes there, and play on to five.",
                        "一个威胁很容易被挡住，所以要用一颗棋子同时做出两个。请找到圈出的两条线的交点，做成“双活三”，再一直下到五连。",
                    ),
                    moral: words(
                        "White blocks one three, and the other becomes an open four.",
                        "对方挡住一个活三，另一个就变成活四。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["g7 i9 j8 k8", "g9 h5 j12 l6"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::DoubleThree),
                    key: "h8",
                    task: words(
                        "Split threes count too. Make two open threes with one stone, and win.",
                        "跳活三也算活三。请用一颗棋子做成双活三，然后取胜。",
                    ),
                    moral: words(
                        "Look for empty points that lie on two of your rows.",
                        "多留意同时位于自己两条线上的空点。",
                    ),
                },
            ],
        },
        Lesson {
            id: "four-three",
            title: words("The four-three", "四三"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["E8 F8 G8 H9 H10", "d8 f10 g6 j10 j6"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::FourThree),
                    key: "h8",
                    task: words(
                        "A stone that makes a four and an open three together is a four-three. White must block the four, and then the three goes through. Make one, and win.",
                        "一颗棋子同时做成冲四和活三，叫“四三”。对方只能去挡冲四，活三就没人管了。请做成四三，然后取胜。",
                    ),
                    moral: words(
                        "This is the most common way to win among good players.",
                        "四三是高手对局中最常见的取胜方法。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["f6 g7 i9 i7 j6 l8", "e5 E11 F11 G11 j8 g5"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::FourThree),
                    key: "h8",
                    task: words(
                        "White has an open three, so a three of yours would be too slow. A four-three is quick enough. Find it, and win.",
                        "白棋有活三，你再走活三就慢了，但四三来得及。请找出四三，然后取胜。",
                    ),
                    moral: words(
                        "White was busy with your fours, and never had time for the three.",
                        "白棋一直忙着挡你的四，始终没空走自己的活三。",
                    ),
                },
            ],
        },
        Lesson {
            id: "double-four",
            title: words("Two fours", "双四"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["E8 F8 G8 H9 H10 H11", "d8 h12 f10 j9 g6 j6"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::DoubleFour),
                    key: "h8",
                    task: words(
                        "Two closed threes look harmless. But where they cross, one stone makes two fours. Play there, and win.",
                        "两个眠三看起来没什么威胁，但在它们的交点上，一颗棋子能同时做成两个冲四，这叫“双四”。请下在那里，然后取胜。",
                    ),
                    moral: words(
                        "Two points make five, and White can take only one.",
                        "有两个成五点，对方只能挡住一个。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["f6 g7 i9 j6 i7 f10", "e5 k5 h6 g8 j8 h11"],
                    turn: Colour::Black,
                    ask: Ask::WinBy(Tactic::DoubleFour),
                    key: "h8",
                    task: words(
                        "Fours with gaps count too. Make two fours with one stone, and win.",
                        "中间有空位的冲四也算。请用一颗棋子做成双四，然后取胜。",
                    ),
                    moral: words(
                        "Keep your closed threes. They are the makings of later wins.",
                        "不要随手把眠三冲掉，它们是以后取胜的材料。",
                    ),
                },
            ],
        },
        Lesson {
            id: "stop-a-fork",
            title: words("See it coming", "提前防守"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["g9 f7 j11 k6", "F8 G8 H9 H10"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "h8",
                    task: words(
                        "White has no three yet, but could make two open threes with the next stone. Then it would be too late. Prevent it now.",
                        "白棋现在还没有三，但下一手就能做成双活三，到那时就晚了。请现在就防住。",
                    ),
                    moral: words(
                        "The point that your opponent wants most is often your best point too.",
                        "对方最想下的点，往往也是你的好点。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["d8 g9 f7 j10 k6", "e8 f8 g8 h9 h10"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "h8",
                    task: words(
                        "White is preparing a four-three. Find where, and prevent it.",
                        "白棋正准备做四三。请找出那个点，提前防住。",
                    ),
                    moral: words(
                        "Where a closed three crosses an open two, there is danger.",
                        "对方的眠三和两头都空着的“活二”相交的地方，就是危险点。",
                    ),
                },
            ],
        },
    ],
};
