//! The network's sums for one position, brought up to date only when someone asks for them.

use std::{cmp::Reverse, sync::Arc};

use wuzi_rules::Colour;

use super::{
    BothSides, Network, RANK_PER_LOGIT, VECTOR_UNIT, WIDTH,
    head::{Head, Hidden, UNIT},
    regions::{Block, Grid, MAX_BLOCKS},
    role,
    simd::{Longs, Portable, Shorts, Simd, with_best_simd},
};
use crate::position::{
    CELLS, Cell, CellSet, Change, MAX_CHANGES, Patterns, SearchBoard, lines::Lines,
};

/// Black's view, then White's, each in two halves. The first half also counts by region.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Sum([[Shorts; 2]; 2]);

type Total = [[[Longs; 2]; 2]; 2];

/// The state after one more stone. Its new sums lie apart from the old, so undoing copies none.
#[derive(Clone)]
struct Frame {
    total: Total,
    /// The head's first layer, and the side to move that it was worked out for.
    hidden: Hidden,
    hidden_for: Option<Colour>,
    /// The stone's own cell, then each that it changed.
    touched: [Touched; MAX_CHANGES + 1],
    touched_count: usize,
}

/// A cell, where its sum was before a stone, and what its block was.
#[derive(Clone, Copy, Default)]
struct Touched {
    cell: Cell,
    slot: u16,
    block: Block,
}

pub struct Accumulator {
    network: Arc<Network>,
    vectors: Arc<[BothSides]>,
    grid: Grid,
    sums: Vec<Sum>,
    slots: [u16; CELLS],
    /// The first is the empty board's, and those past `stones` are spare.
    frames: Vec<Frame>,
    blocks: Box<[Block; MAX_BLOCKS]>,
    stones: usize,
}

impl Accumulator {
    pub fn new(network: Arc<Network>, position: &SearchBoard) -> Self {
        let (rule, size) = (position.rule(), position.size());
        let (patterns, lines, grid) = (Patterns::under(rule), Lines::new(size), Grid::new(size));
        let (vectors, nothing) = (network.by_pattern(rule), BothSides([[0; WIDTH]; 2]));
        let mut sums = vec![Sum::default(); CELLS];
        let (mut blocks, mut total) = (Box::new([Block::default(); _]), Total::default());
        for cell in size.points().map(Cell::from) {
            let (sum, mut gain) = (&mut sums[cell.index()], Sum::default());
            for direction in 0..4 {
                let pattern = patterns.of(lines.through(cell, direction));
                *sum = sum.exchanging(Portable, &nothing, &vectors[pattern.index()]);
            }
            gain.note(Portable, &Sum::default(), sum, &mut blocks[grid.block_of(cell)]);
            total = gain.added_to(Portable, &total);
        }
        let (hidden, touched) = (Hidden::default(), [Touched::default(); _]);
        let frames = vec![Frame { total, hidden, hidden_for: None, touched, touched_count: 0 }];
        let slots = std::array::from_fn(|index| index as u16);
        Self { network, vectors, grid, sums, slots, frames, blocks, stones: 0 }
    }

    /// Must follow each undo in a position that this has looked at.
    #[inline(always)]
    pub fn rewind(&mut self, position: &SearchBoard) {
        while self.stones > position.stones().len() {
            let frame = &self.frames[self.stones];
            for &Touched { cell, slot, block } in frame.touched[..frame.touched_count].iter().rev()
            {
                self.slots[cell.index()] = slot;
                self.blocks[self.grid.block_of(cell)] = block;
            }
            self.stones -= 1;
        }
    }

    /// The score for the side to move.
    pub fn evaluate(&mut self, position: &SearchBoard) -> i32 {
        let sums = self;
        with_best_simd!(evaluate(sums: &mut Accumulator, position: &SearchBoard) -> i32)
    }

    /// The legal moves among `cells`, each with its rank, the most promising first.
    pub fn best_first(&mut self, position: &SearchBoard, cells: CellSet) -> Vec<(i32, Cell)> {
        let mut ranked = Vec::new();
        self.rank(position, cells & position.empty(), &mut ranked);
        ranked.retain(|&(_, cell)| position.allows(position.turn(), cell));
        ranked.sort_by_key(|&(rank, _)| Reverse(rank));
        ranked
    }

    /// Adds each cell to `ranked`, with how promising a move there looks.
    pub fn rank(&mut self, position: &SearchBoard, cells: CellSet, ranked: &mut Vec<(i32, Cell)>) {
        let sums = self;
        with_best_simd!(rank(
            sums: &mut Accumulator, position: &SearchBoard, cells: CellSet, ranked: &mut Vec<(i32, Cell)>
        ))
    }

    #[inline(always)]
    fn head(&self, position: &SearchBoard) -> &Head {
        &self.network.roles[role(position.rule(), position.turn())].head
    }

    #[cold]
    fn make_room(&mut self) {
        self.frames.push(self.frames[0].clone());
        self.sums.resize(self.sums.len() + MAX_CHANGES, Sum::default());
    }

    #[inline(always)]
    fn add_next_stone(&mut self, simd: impl Simd, position: &SearchBoard) {
        let stone = self.stones;
        self.stones += 1;
        if self.stones == self.frames.len() {
            self.make_room();
        }
        let Self { vectors, grid, sums, slots, frames, blocks, .. } = self;
        let (first_slot, vectors) = (CELLS + stone * MAX_CHANGES, &vectors[..]);
        let (old_sums, new_sums) = sums.split_at_mut(first_slot);
        let [previous, frame, ..] = &mut frames[stone..] else { return };

        // 41 cells of at most 4 * 127 each cannot overflow this.
        let mut gain = Sum::default();
        let cell = position.stones()[stone].0;
        let (slot, block) = (slots[cell.index()], &mut blocks[grid.block_of(cell)]);
        frame.touched[0] = Touched { cell, slot, block: *block };
        gain.note(simd, &old_sums[usize::from(slot)], &Sum::default(), block);
        let (new_sums, mut at) = (&mut new_sums[..MAX_CHANGES], 0);
        for &Change { cell, before, after, .. } in position.changes(stone) {
            let slot = std::mem::replace(&mut slots[cell.index()], (first_slot + at) as u16);
            let (old, block) = (old_sums[usize::from(slot)], &mut blocks[grid.block_of(cell)]);
            let new = old.exchanging(simd, &vectors[before.index()], &vectors[after.index()]);
            new_sums[at] = new;
            at += 1;
            frame.touched[at] = Touched { cell, slot, block: *block };
            gain.note(simd, &old, &new, block);
        }
        frame.total = gain.added_to(simd, &previous.total);
        (frame.touched_count, frame.hidden_for) = (at + 1, None);
    }

    #[inline(always)]
    fn first_layer(&mut self, simd: impl Simd, position: &SearchBoard) -> Hidden {
        while self.stones < position.stones().len() {
            self.add_next_stone(simd, position);
        }
        let (frame, turn) = (&self.frames[self.stones], position.turn());
        if frame.hidden_for == Some(turn) {
            return frame.hidden;
        }
        let (us, them) = (turn as usize, turn.other() as usize);
        let products = self.grid.products(simd, &self.blocks[..]);
        let inputs = [
            simd.narrow(frame.total[us][0], 0),
            simd.narrow(frame.total[us][1], 0),
            simd.narrow(frame.total[them][0], 0),
            simd.narrow(frame.total[them][1], 0),
            products[us],
            products[them],
            products[2],
        ];
        let hidden = self.head(position).first.apply(simd, &inputs, UNIT);
        let frame = &mut self.frames[self.stones];
        (frame.hidden, frame.hidden_for) = (hidden, Some(turn));
        hidden
    }
}

impl Sum {
    #[inline(always)]
    fn exchanging(mut self, simd: impl Simd, lost: &BothSides, won: &BothSides) -> Self {
        for side in 0..2 {
            for half in 0..2 {
                let lost = simd.widen_bytes(lost.0[side].as_chunks().0[half]);
                let won = simd.widen_bytes(won.0[side].as_chunks().0[half]);
                self.0[side][half] = simd.add(self.0[side][half], simd.sub(won, lost));
            }
        }
        self
    }

    /// Adds the change in one cell's description to this, and to the cell's block.
    #[inline(always)]
    fn note(&mut self, simd: impl Simd, old: &Self, new: &Self, block: &mut Block) {
        for side in 0..2 {
            for half in 0..2 {
                let change =
                    simd.sub(simd.positive(new.0[side][half]), simd.positive(old.0[side][half]));
                self.0[side][half] = simd.add(self.0[side][half], change);
                if half == 0 {
                    block.0[side] = simd.add(block.0[side], change);
                }
            }
        }
    }

    #[inline(always)]
    fn added_to(&self, simd: impl Simd, total: &Total) -> Total {
        let [[a, b], [c, d]] = self.0;
        [
            [simd.add_widened(total[0][0], a), simd.add_widened(total[0][1], b)],
            [simd.add_widened(total[1][0], c), simd.add_widened(total[1][1], d)],
        ]
    }
}

#[inline(always)]
pub(super) fn evaluate(simd: impl Simd, sums: &mut Accumulator, position: &SearchBoard) -> i32 {
    let hidden = sums.first_layer(simd, position);
    sums.head(position).score(simd, &hidden)
}

#[inline(always)]
pub(super) fn rank(
    simd: impl Simd,
    sums: &mut Accumulator,
    position: &SearchBoard,
    cells: CellSet,
    ranked: &mut Vec<(i32, Cell)>,
) {
    const SHIFT: u32 = ((VECTOR_UNIT * UNIT / RANK_PER_LOGIT) as u32).ilog2();
    let hidden = sums.first_layer(simd, position);
    let policy = &sums.head(position).policies[usize::from(position.faces_three())];
    let [own, other] = policy.weights_for(simd, &hidden);
    let [black, white] = if position.turn() == Colour::Black { [own, other] } else { [other, own] };
    for cell in cells {
        let [[a, b], [c, d]] = sums.sums[usize::from(sums.slots[cell.index()])].0;
        let mut logit = simd.add_products(Longs::default(), simd.positive(a), black[0]);
        logit = simd.add_products(logit, simd.positive(b), black[1]);
        logit = simd.add_products(logit, simd.positive(c), white[0]);
        logit = simd.add_products(logit, simd.positive(d), white[1]);
        ranked.push((simd.total(logit) >> SHIFT, cell));
    }
}
