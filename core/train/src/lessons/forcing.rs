//! Runs of threats, and how to meet them.

use wuzi_rules::{Colour, Rule};

use super::{Chapter, Exercise, Lesson, words};
use crate::Ask;

pub(super) const CHAPTER: Chapter = Chapter {
    title: words("Forced wins", "连续进攻与防守"),
    lessons: &[
        Lesson {
            id: "continuous-fours",
            title: words("Continuous fours", "连续冲四"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["E6 F6 G6 H7 H8 f9 g9", "d6 h5 k9 k10 k11 e8 f7"],
                    turn: Colour::Black,
                    ask: Ask::Force,
                    key: "h6",
                    task: words(
                        "White has an open three, so every move of yours must be a four. Each four leaves you a new stone to build on. Begin where the ringed rows cross, and go on to a four-three.",
                        "白棋有活三，所以你的每一手都必须是四。每冲一次四，你就多一颗可以利用的棋子。请从圈出的两条线的交点开始，一直冲到四三。",
                    ),
                    moral: words(
                        "This is a win by continuous fours, or VCF. White never had a choice.",
                        "这叫“连续冲四胜”（VCF），对方从头到尾都没有选择。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["D5 E5 F5 g6 g7 h8 i8 j6 j7", "c5 g4 f8 f6 h7 i11 j11 k11 d8"],
                    turn: Colour::Black,
                    ask: Ask::Force,
                    key: "g5",
                    task: words(
                        "Now it takes one four more. Start from the ringed three, and let each four make the next.",
                        "这次要多冲一手。请从圈出的眠三开始，让每一个冲四都为下一个做好准备。",
                    ),
                    moral: words(
                        "Every reply is forced, so you can work it all out before the first stone.",
                        "对方的每一手都是被迫的，所以落子之前就能全部算清。",
                    ),
                },
            ],
        },
        Lesson {
            id: "mind-the-reply",
            title: words("Mind the reply", "当心反四"),
            exercises: &[Exercise {
                rule: Rule::Freestyle,
                stones: ["e8 f8 g8 g9 f10 i9 i10 m12", "d8 J9 K10 L11 e4 f4 g4 h6"],
                turn: Colour::Black,
                ask: Ask::Force,
                key: "i8",
                task: words(
                    "You can make a four-three in two places. After one of them, White's block joins the ringed stones and makes a four of its own. Choose the other, and win.",
                    "你有两个点可以做四三。但走其中一个时，白棋挡的那一颗会和圈出的棋子连成冲四，这叫“反四”。请选另一个点取胜。",
                ),
                moral: words(
                    "Before you make a four, picture the stone that will block it.",
                    "冲四之前，先想一想对方挡的那颗棋子会做出什么。",
                ),
            }],
        },
        Lesson {
            id: "threes-and-fours",
            title: words("Threes and fours", "连续攻击"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["e8 f8 g8 H10 I9 J9", "d8 f10 g6 k7 j11 e6"],
                    turn: Colour::Black,
                    ask: Ask::Force,
                    key: "h9",
                    task: words(
                        "When White has no threat, open threes force a reply too. There is no four-three here yet. Make an open three that prepares one, and win.",
                        "对方没有威胁时，活三也能逼对方应对。现在还没有四三，请先走一个活三为它做准备，然后取胜。",
                    ),
                    moral: words(
                        "This is a win by continuous threats, or VCT.",
                        "用活三和冲四不停地进攻直到取胜，叫“连续攻击胜”（VCT）。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["f6 g6 h8 i9 j9", "g7 e8 j7 k11 f10"],
                    turn: Colour::Black,
                    ask: Ask::Force,
                    key: "h6",
                    task: words(
                        "Make an open three whose new stone also starts another row. Keep threatening until you have two threats at once.",
                        "请走一个活三，同时让这颗棋子在另一条线上也有用。保持进攻，直到同时做出两个威胁。",
                    ),
                    moral: words(
                        "A threat that builds nothing only gives White a free stone.",
                        "没有后续的进攻，只会白送对方一颗棋子。",
                    ),
                },
            ],
        },
        Lesson {
            id: "right-side",
            title: words("Block on the right side", "挡在哪一头"),
            exercises: &[
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["i9 h7 k10 g10 f5", "G8 H8 I8 j9 j10"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "j8",
                    task: words(
                        "An open three has two ends, but they are not equally good. At one end White would make a four-three. Block there.",
                        "活三有两头可挡，但效果不一样：白棋在其中一头能做成四三。请挡在那一头。",
                    ),
                    moral: words(
                        "Block on the side where your opponent has more stones to join.",
                        "要挡在对方还有其他棋子接应的那一边。",
                    ),
                },
                Exercise {
                    rule: Rule::Freestyle,
                    stones: ["g8 h11 j9 i4 e7", "f10 g9 i7 k6 l6"],
                    turn: Colour::Black,
                    ask: Ask::Defend,
                    key: "j6",
                    task: words(
                        "Find White's split three. Of its three blocks, at least one loses. Choose one that holds.",
                        "请找出白棋的跳活三。三种挡法里至少有一种会输，请选一种守得住的。",
                    ),
                    moral: words(
                        "After each block, ask what four White can still make, and where it leads.",
                        "每想到一种挡法，都要看看对方还能在哪里冲四，冲完之后又有什么。",
                    ),
                },
            ],
        },
        Lesson {
            id: "counter-four",
            title: words("Defend with a four", "冲四解围"),
            exercises: &[Exercise {
                rule: Rule::Freestyle,
                stones: ["F5 F6 F7 h9 j10 h5 k6", "g8 h8 i8 f4 i12 j12 k12"],
                turn: Colour::Black,
                ask: Ask::Defend,
                key: "f8",
                task: words(
                    "White has two open threes, and one block is not enough. But a four of yours gains a move. Make a four that also blocks one three, and then block the other.",
                    "白棋有两个活三，只挡一个不够。但冲四能抢到一手棋：请走一个同时能挡住活三的冲四，再去挡另一个。",
                ),
                moral: words(
                    "A move that must be answered keeps the initiative. Save your fours for such moments.",
                    "让对方不得不应的棋叫“先手”。把冲四留到这种关键时刻再用。",
                ),
            }],
        },
    ],
};
