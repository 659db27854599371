//! Shapes that are the same when turned or mirrored.

use crate::{Colour, Point, Size};

type Offset = (i16, i16);

/// The eight symmetries of a square.
fn turned((x, y): Offset, symmetry: u8) -> Offset {
    let (x, y) = if symmetry & 4 == 0 { (x, y) } else { (y, x) };
    (if symmetry & 1 == 0 { x } else { -x }, if symmetry & 2 == 0 { y } else { -y })
}

/// Equal for stones that differ only by a turn, a reflection or a shift. The edges are ignored.
pub(crate) fn shape(stones: &[(Point, Colour)]) -> Vec<(Offset, Colour)> {
    let view = |symmetry| {
        let offsets = stones
            .iter()
            .map(|(at, colour)| (turned((at.column.into(), at.row.into()), symmetry), *colour));
        let mut view: Vec<_> = offsets.collect();
        view.sort();
        let (left, low) = view.first().map_or((0, 0), |(offset, _)| *offset);
        view.iter().map(|((x, y), colour)| ((x - left, y - low), *colour)).collect()
    };
    (0..8).map(view).min().unwrap_or_default()
}

/// One of Renju's 26 openings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedOpening {
    /// The second stone is beside the first, as opposed to diagonal to it.
    pub is_direct: bool,
    /// From 1 to 13, among the direct openings or the indirect.
    pub number: u8,
    /// Its name in simplified Chinese.
    pub chinese: &'static str,
    /// Its Japanese name, in Latin letters.
    pub romaji: &'static str,
}

/// By the third stone's offset from the centre, with the second at (0, 1).
const DIRECT: [(Offset, &str, &str); 13] = [
    ((0, 2), "寒星", "Kansei"),
    ((1, 2), "溪月", "Keigetsu"),
    ((2, 2), "疏星", "Sosei"),
    ((1, 1), "花月", "Kagetsu"),
    ((2, 1), "残月", "Zangetsu"),
    ((1, 0), "雨月", "Ugetsu"),
    ((2, 0), "金星", "Kinsei"),
    ((0, -1), "松月", "Shōgetsu"),
    ((1, -1), "丘月", "Kyūgetsu"),
    ((2, -1), "新月", "Shingetsu"),
    ((0, -2), "瑞星", "Zuisei"),
    ((1, -2), "山月", "Sangetsu"),
    ((2, -2), "游星", "Yūsei"),
];
/// The same with the second at (1, 1).
const INDIRECT: [(Offset, &str, &str); 13] = [
    ((2, 2), "长星", "Chōsei"),
    ((2, 1), "峡月", "Kyōgetsu"),
    ((2, 0), "恒星", "Kōsei"),
    ((2, -1), "水月", "Suigetsu"),
    ((2, -2), "流星", "Ryūsei"),
    ((1, 0), "云月", "Ungetsu"),
    ((1, -1), "浦月", "Hogetsu"),
    ((1, -2), "岚月", "Rangetsu"),
    ((0, -1), "银月", "Gingetsu"),
    ((0, -2), "明星", "Myōjō"),
    ((-1, -1), "斜月", "Shagetsu"),
    ((-1, -2), "名月", "Meigetsu"),
    ((-2, -2), "彗星", "Suisei"),
];

impl NamedOpening {
    /// The opening that these stones make, however it is turned or mirrored.
    pub fn of(first_stones: [Point; 3], size: Size) -> Option<Self> {
        let offset = |at: Point| {
            let centre = size.centre();
            (
                i16::from(at.column) - i16::from(centre.column),
                i16::from(at.row) - i16::from(centre.row),
            )
        };
        (0..8).find_map(|symmetry| {
            let [(0, 0), (beside @ (0 | 1), 1), third] =
                first_stones.map(|at| turned(offset(at), symmetry))
            else {
                return None;
            };
            let is_direct = beside == 0;
            let mut named = (1..).zip(if is_direct { DIRECT } else { INDIRECT });
            let (number, (_, chinese, romaji)) = named.find(|(_, (at, ..))| *at == third)?;
            Some(Self { is_direct, number, chinese, romaji })
        })
    }
}
