//! The search below the root.

use std::sync::LazyLock;

use super::{MAX_PLY, Searcher, transpositions::Entry};
use crate::{
    network::RANK_PER_LOGIT,
    position::{Cell, CellSet, Threat},
    quick_wins::Reach,
    score::{INFINITE, PROVEN, WIN},
};

const SINGULAR_DEPTH: f32 = 5.0;
/// No move is free, so every line ends.
const MIN_COST: f32 = 0.1;

/// From `libm`, whose results are the same on every machine.
static LOGARITHMS: LazyLock<[f32; 64]> =
    LazyLock::new(|| std::array::from_fn(|number| libm::logf(number.max(1) as f32)));

/// What a parent asks of a node.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub alpha: i32,
    pub beta: i32,
    pub depth: f32,
    pub ply: usize,
    pub expects_cutoff: bool,
}

impl Request {
    fn is_main_line(self) -> bool {
        self.beta - self.alpha > 1
    }

    fn child(self, depth: f32) -> Self {
        let expects_cutoff = !self.is_main_line() && !self.expects_cutoff;
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, expects_cutoff }
    }

    /// Asks only whether the score beats `alpha`.
    fn narrowed(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}

/// The score of a win that many plies after `ply`.
fn win(ply: usize, plies: u8) -> i32 {
    WIN - ply as i32 - i32::from(plies)
}

impl Searcher<'_> {
    /// The result means nothing once the budget is spent.
    fn search(&mut self, mut request: Request) -> i32 {
        let Request { alpha, beta, depth, ply, .. } = request;
        self.frames[ply].line.clear();
        if let Some(found) = self.position.quick_win() {
            self.frames[ply].line.push(found.first);
            return win(ply, found.plies);
        } else if self.budget.is_spent() || ply >= MAX_PLY || self.position.empty().is_empty() {
            return 0;
        } else if self.position.faces_four() {
            return self.block(request);
        } else if win(ply, 5) <= alpha {
            return alpha;
        } else if depth <= 0.0 {
            let estimate = self.evaluate();
            return self.settle(estimate, beta, ply);
        }

        let known = self.table.get(self.position.hash(), ply);
        if let Some(known) = known.filter(|_| !request.is_main_line()) {
            let is_deep_enough = known.depth >= depth || known.score.abs() >= PROVEN;
            if is_deep_enough
                && if known.score >= beta { known.is_at_least } else { known.is_at_most }
            {
                return known.score;
            }
        }

        let mut estimate = self.evaluate();
        if known.is_none() {
            estimate = self.settle(estimate, INFINITE, ply);
            if estimate.abs() >= PROVEN {
                return estimate;
            }
        } else if let Some(known) = known.filter(|known| known.score.abs() < PROVEN)
            && if known.score > estimate { known.is_at_least } else { known.is_at_most }
        {
            estimate = known.score;
        }

        let tuning = &self.tuning;
        if !request.is_main_line() && beta.abs() < PROVEN {
            let lead = (estimate - beta) as f32;
            let is_hopeless = -lead > tuning.razor_margin + tuning.razor_growth * depth * depth;
            let is_safe = lead >= tuning.futility_margin + tuning.futility_growth * depth;
            if is_hopeless || is_safe {
                return estimate;
            } else if lead >= tuning.null_margin
                && depth > 2.0
                && !self.position.faces_three()
                && self.holds_after_pass(request)
            {
                return beta;
            } else if lead >= 0.0 && depth > 2.0 {
                request.depth -= self.tuning.fail_high_reduction;
            }
        }
        if depth > 3.0 && known.is_none_or(|known| known.best.is_none()) {
            request.depth -= self.tuning.unknown_reduction;
        }

        let (score, best) = self.try_moves(request, known, None);
        if !self.budget.is_spent() {
            let best = best.or(known.and_then(|known| known.best));
            let (is_at_least, is_at_most) = (score > alpha, score < beta);
            self.table.put(
                self.position.hash(),
                ply,
                Entry { best, score, depth, is_at_least, is_at_most },
            );
        }
        score
    }

    fn holds_after_pass(&mut self, request: Request) -> bool {
        let depth = request.depth * 0.75 - self.tuning.null_reduction;
        self.position.pass();
        let score = -self.search(request.child(depth));
        self.position.pass();
        score >= request.beta
    }

    /// Corrects an estimate for what fours alone can prove.
    fn settle(&mut self, estimate: i32, beta: i32, ply: usize) -> i32 {
        if estimate < beta
            && let Some(found) = self.win_by_fours(Reach::Connected)
        {
            self.frames[ply].line.push(found.first);
            return win(ply, found.plies);
        }
        let is_lost = self.position.faces_three()
            && !self.position.has_any_from(self.position.turn(), Threat::Four)
            && self.position.defences().is_empty();
        if is_lost { -win(ply, 4) } else { estimate }
    }

    /// Answering a four is forced, so it costs no depth.
    fn block(&mut self, mut request: Request) -> i32 {
        let mut best = -win(request.ply, 2);
        for cell in self.position.blocks() {
            let score = self.search_after(cell, request.child(request.depth));
            if score > best {
                best = score;
                self.extend_line(request.ply, cell);
                request.alpha = request.alpha.max(score);
            }
            if score >= request.beta {
                break;
            }
        }
        best
    }

    fn search_after(&mut self, cell: Cell, child: Request) -> i32 {
        self.play(cell);
        let score = -self.search(child);
        self.undo();
        score
    }

    fn extend_line(&mut self, ply: usize, cell: Cell) {
        let (this, next) = self.frames.split_at_mut(ply + 1);
        this[ply].line.clear();
        this[ply].line.push(cell);
        this[ply].line.extend_from_slice(&next[0].line);
    }

    /// Returns the best score, and its move if it beats `alpha`.
    fn try_moves(
        &mut self,
        mut request: Request,
        known: Option<Entry>,
        excluded: Option<Cell>,
    ) -> (i32, Option<Cell>) {
        let Request { depth, ply, .. } = request;
        let (us, faces_three) = (self.position.turn(), self.position.faces_three());
        let is_main_line = request.is_main_line();
        let mut untried = self.position.candidates();
        excluded.into_iter().for_each(|cell| untried.toggle(cell));
        let mut remembered =
            known.and_then(|known| known.best).filter(|&cell| untried.contains(cell));
        let mut extension = match (known, remembered) {
            (Some(known), Some(cell)) if self.is_singular(request, known, cell) => {
                self.tuning.singular_extension
            }
            _ => 0.0,
        };

        let (mut best_score, mut best) = (-INFINITE, None);
        let (mut tried, mut count, mut highest) = (CellSet::default(), 0, None);
        while !self.budget.is_spent() {
            let (cell, gap) = match remembered.take() {
                Some(cell) => (cell, 0.0),
                None => {
                    let highest =
                        *highest.get_or_insert_with(|| self.rank(untried, ply, faces_three));
                    let Some((rank, cell)) = self.take_best(ply) else { break };
                    (cell, (highest - rank) as f32 / RANK_PER_LOGIT)
                }
            };
            if tried.contains(cell) || !self.position.allows(us, cell) {
                continue;
            }
            // Until some move holds, pruning the rest would make up a loss.
            let tuning = &self.tuning;
            if best_score > -PROVEN
                && (count as f32 >= tuning.move_count + tuning.move_count_growth * depth
                    || gap > tuning.gap + tuning.gap_growth * depth)
            {
                break;
            }
            tried.insert(cell);
            count += 1;

            let cost =
                (self.cost(cell, faces_three) - std::mem::take(&mut extension)).max(MIN_COST);
            let reduction = (count > 1).then(|| self.reduction(request, is_main_line, count, gap));
            let score = self.try_move(cell, request, depth - cost, reduction);
            best_score = best_score.max(score);
            if score > request.alpha {
                best = Some(cell);
                if is_main_line {
                    self.extend_line(ply, cell);
                }
                if score >= request.beta {
                    self.reward(cell, tried, depth, ply);
                    break;
                }
                request.alpha = score;
            }
        }
        match count {
            0 if faces_three || excluded.is_some() => (-win(ply, 4), None),
            0 => (0, None),
            _ => (best_score, best),
        }
    }

    /// Whether every other move looks clearly worse than the remembered one.
    fn is_singular(&mut self, request: Request, known: Entry, cell: Cell) -> bool {
        let depth = request.depth;
        if depth < SINGULAR_DEPTH
            || known.depth < depth - 3.0
            || !known.is_at_least
            || known.score.abs() >= PROVEN
        {
            return false;
        }
        let beta = known.score - (self.tuning.singular_margin * depth) as i32;
        let others = Request { alpha: beta - 1, beta, depth: depth / 2.0, ..request };
        self.try_moves(others, None, Some(cell)).0 < beta
    }

    /// Forcing lines are narrow, so they are searched deeper.
    pub(super) fn cost(&self, cell: Cell, faces_three: bool) -> f32 {
        let threat = self.position.threat(self.position.turn(), cell);
        match faces_three {
            true if threat >= Threat::Four => self.tuning.counter_four_cost,
            true => self.tuning.defence_cost,
            false if threat >= Threat::Four => self.tuning.four_cost,
            false if threat >= Threat::Three => self.tuning.three_cost,
            false => 1.0,
        }
    }

    pub(super) fn reduction(
        &self,
        request: Request,
        is_main_line: bool,
        count: usize,
        gap: f32,
    ) -> f32 {
        let (tuning, logarithms) = (&self.tuning, &*LOGARITHMS);
        let lateness = logarithms[count.min(63)] * logarithms[(request.depth as usize + 1).min(63)];
        let reduction = tuning.late_reduction * lateness + tuning.gap_reduction * gap;
        match (is_main_line, request.expects_cutoff) {
            (true, _) => reduction * tuning.main_line_share,
            (false, true) => reduction + tuning.cut_reduction,
            (false, false) => reduction,
        }
    }

    /// A move with a reduction gets a full search only if cheaper ones show it to be good.
    pub(super) fn try_move(
        &mut self,
        cell: Cell,
        request: Request,
        depth: f32,
        reduction: Option<f32>,
    ) -> i32 {
        self.play(cell);
        let score = 'score: {
            if let Some(reduction) = reduction {
                let probe = request.narrowed().child(depth);
                let reduced = Request { depth: depth - reduction, expects_cutoff: true, ..probe };
                let mut score = -self.search(reduced);
                if score > request.alpha && score < PROVEN && depth > 0.0 {
                    score = -self.search(probe);
                }
                if score <= request.alpha || score >= request.beta {
                    break 'score score;
                }
            }
            -self.search(request.child(depth))
        };
        self.undo();
        score
    }
}
