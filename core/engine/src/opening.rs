//! The steps of an opening rule. Where the opponent may swap, the best move is the fairest one.

use rand::seq::IteratorRandom;
use wuzi_rules::{Choice, Colour, Game, Move, Opening, Point, Step};

use crate::{Engine, Limits, Query, Score, Stop, Style};

/// How many stones are tried in looking for the fairest. The best few of them get a closer look.
const PLACEMENTS_TRIED: usize = 32;
const FINALISTS: usize = 4;

fn legal_points(game: &Game) -> Vec<Point> {
    game.board().empty_points().filter(|&point| game.check(game.move_at(point)).is_ok()).collect()
}

fn after(game: &Game, action: Move) -> Game {
    let mut game = game.clone();
    // Every action tried here came from the game's own list of legal ones.
    let _ = game.play(action);
    game
}

impl Engine {
    pub(crate) fn open(&mut self, game: &Game, style: Style, stop: &Stop) -> Option<Move> {
        let limits = style.limits;
        let point = match game.step() {
            Step::Decide(_) | Step::Declare => {
                return self.decide(game, limits, stop).map(Move::Choose);
            }
            Step::Place(_) if game.setup().opening != Opening::Pro => {
                self.fairest(game, limits, stop)
            }
            Step::Pick => {
                let offers = game.offers().0;
                let query = Query::from(game).only(offers.iter().copied()).lines(offers.len());
                self.analyse(&query, limits, stop, |_| {}).lines.last().map(|line| line.first)
            }
            Step::Place(_) | Step::Offer | Step::Play => {
                self.best_point(Query::from(game).only(legal_points(game)), style, stop, |_| {})
            }
        };
        point.map(|point| game.move_at(point))
    }

    fn fairest(&mut self, game: &Game, limits: Limits, stop: &Stop) -> Option<Point> {
        let (legal, near) = (legal_points(game), Query::from(game).position().near());
        let mut points: Vec<Point> =
            legal.iter().copied().filter(|&point| near.contains(point.into())).collect();
        if points.is_empty() {
            points = legal;
        }
        let mut points = points.into_iter().sample(&mut self.random, PLACEMENTS_TRIED);
        for kept in [FINALISTS, 1] {
            let share = limits.divided(2 * points.len().max(1) as u32);
            points.sort_by_cached_key(|&point| {
                let query = Query::from(game).after(Some(point));
                self.analyse(&query, share, stop, |_| {}).score().0.abs()
            });
            points.truncate(kept);
        }
        points.pop()
    }

    fn decide(&mut self, game: &Game, limits: Limits, stop: &Stop) -> Option<Choice> {
        let choices = game.choices();
        if game.step() == Step::Declare {
            let scores = self.offer_scores(game, choices.len(), limits, stop);
            return choices
                .into_iter()
                .zip(scores)
                .min_by_key(|(_, score)| score.0.abs())
                .map(|(choice, _)| choice);
        }
        let share = limits.divided(choices.len() as u32 - 1);
        let mut worth = |choice| {
            let next = after(game, Move::Choose(choice));
            let for_black = match (next.step(), next.colour_to_move()) {
                // White will keep the worst of the offers.
                (Step::Offer, _) => {
                    self.offer_scores(&next, next.offers().1, share, stop).pop().unwrap_or_default()
                }
                (_, Colour::Black) => {
                    self.analyse(&Query::from(&next), share, stop, |_| {}).score()
                }
                (_, Colour::White) => {
                    -self.analyse(&Query::from(&next), share, stop, |_| {}).score()
                }
            };
            if next.colour_of(game.seat_to_act()) == Colour::Black { for_black } else { -for_black }
        };
        let keep = worth(Choice::Keep);
        let ten = choices
            .contains(&Choice::OfferTen)
            .then(|| (worth(Choice::OfferTen), Choice::OfferTen));
        let options = [(-keep, Choice::Swap), (keep, Choice::Keep)].into_iter().chain(ten);
        options.max_by_key(|(score, _)| *score).map(|(_, choice)| choice)
    }

    /// Black's scores with its best `count` fifth moves, the best first.
    fn offer_scores(
        &mut self,
        game: &Game,
        count: usize,
        limits: Limits,
        stop: &Stop,
    ) -> Vec<Score> {
        let analysis = self.analyse(&Query::from(game).lines(count), limits, stop, |_| {});
        analysis.lines.iter().map(|line| line.score).collect()
    }
}
