//! A tournament in sentences.

use wuzi_pages::Language;
use wuzi_protocol::Name;
use wuzi_rules::{Opening, Rule, TimeControl};

use crate::{
    Alarm, Decided, DecisionView, Format, LegId, Source, Stage, TieBreak, TournamentView, Verdict,
};

/// Words the parts of one tournament in one language.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    view: &'a TournamentView,
    pub(super) language: Language,
}

impl<'a> Words<'a> {
    /// For that tournament.
    pub fn new(view: &'a TournamentView, language: Language) -> Self {
        Self { view, language }
    }

    pub(super) fn pick<T>(self, english: T, chinese: T) -> T {
        self.language.pick(english, chinese)
    }

    pub(super) fn name(self, entrant: usize) -> &'a Name {
        &self.view.entrants[entrant].name
    }

    /// The format, the terms, the day and the director.
    pub fn facts(self) -> Vec<String> {
        let TournamentView { plan, entrants, director, date, .. } = self.view;
        let (count, director) = (entrants.len(), &director.name);
        let players = if count == 1 { "1 player".into() } else { format!("{count} players") };
        let mut facts =
            vec![self.format(), self.pick(players, format!("{count} 名选手")), self.terms()];
        if plan.legs > 1 {
            facts.push(self.pick("Two games to a pairing", "每场两局").into());
        }
        facts.push(wuzi_pages::date(*date));
        facts.push(self.pick(format!("Directed by {director}"), format!("裁判长：{director}")));
        facts
    }

    fn format(self) -> String {
        let rounds = self.view.rounds_planned.unwrap_or(0);
        let name = match self.view.plan.format {
            Format::Swiss { .. } => self.pick("Swiss", "瑞士制"),
            Format::RoundRobin { is_league: true, .. } => self.pick("League", "联赛"),
            Format::RoundRobin { cycles: 1, .. } => self.pick("Round robin", "单循环赛"),
            Format::RoundRobin { .. } => self.pick("Double round robin", "双循环赛"),
            Format::Knockout => self.pick("Knockout", "淘汰赛"),
            Format::Arena { minutes } => {
                return self
                    .pick(format!("Arena, {minutes} min"), format!("擂台赛，{minutes} 分钟"));
            }
        };
        match rounds {
            0 => name.into(),
            1 => self.pick(format!("{name}, 1 round"), format!("{name}，1 轮")),
            _ => self.pick(format!("{name}, {rounds} rounds"), format!("{name}，{rounds} 轮")),
        }
    }

    fn terms(self) -> String {
        let terms = self.view.plan.terms;
        let rule = match terms.setup.rule {
            Rule::Freestyle => self.pick("Freestyle", "无禁手"),
            Rule::Standard => self.pick("Standard", "标准"),
            Rule::Renju => self.pick("Renju", "连珠"),
            Rule::Caro => "Caro",
        };
        let mut parts = vec![format!("{rule} {0}×{0}", terms.setup.size.get())];
        parts.extend(
            (terms.setup.opening != Opening::Free).then(|| terms.setup.opening.to_string()),
        );
        parts.extend((terms.clock != TimeControl::None).then(|| terms.clock.to_string()));
        parts.join(" · ")
    }

    /// What to know before trusting the standings: that they are not final, or are in doubt.
    pub fn cautions(self) -> Vec<String> {
        let stage = match self.view.stage {
            Stage::Closed => None,
            Stage::Entering => Some(self.pick("It has not started.", "比赛尚未开始。")),
            Stage::Cancelled => Some(self.pick("It was cancelled.", "比赛已取消。")),
            Stage::Playing | Stage::Between => {
                Some(self.pick("It is still being played.", "比赛仍在进行。"))
            }
        };
        stage.map(String::from).into_iter().chain(self.alarms()).collect()
    }

    /// What is amiss.
    pub fn alarms(self) -> Vec<String> {
        let alarms = self.view.alarms.iter().filter_map(|alarm| match alarm {
            Alarm::Forked { by, .. } => Some(self.pick(
                format!("{by} signed two versions of this tournament, by cheating or by restoring a backup."),
                format!("{by} 签署了本比赛的两个不同版本：可能是作弊，也可能是恢复了备份。"),
            )),
            Alarm::LogDisagrees(leg) => {
                let game = self.game(*leg);
                Some(self.pick(
                    format!("The director overruled the signed result of {game}."),
                    format!("裁判长改判了{game}的已签名结果。"),
                ))
            }
            Alarm::CatchingUp => None,
        });
        alarms.collect()
    }

    /// Its name, for a heading.
    pub fn tie_break(self, kind: TieBreak) -> &'static str {
        match kind {
            TieBreak::BuchholzCut1 => self.pick("Buchholz cut 1", "对手分（去最低）"),
            TieBreak::Buchholz => self.pick("Buchholz", "对手分"),
            TieBreak::SonnebornBerger => self.pick("Sonneborn-Berger", "索伯分"),
            TieBreak::Wins => self.pick("Wins", "胜局数"),
            TieBreak::DirectEncounter => self.pick("Direct encounter", "直胜"),
            TieBreak::FewerGames => self.pick("Games", "对局数"),
        }
    }

    pub(super) fn meaning(self, kind: TieBreak) -> &'static str {
        match kind {
            TieBreak::BuchholzCut1 => self.pick(
                "the opponents' scores without the lowest, or without a round that was missed",
                "各对手的积分之和，去掉最低的一项；如有缺席的轮次则去掉该轮",
            ),
            TieBreak::Buchholz => self.pick("the sum of the opponents' scores", "各对手的积分之和"),
            TieBreak::SonnebornBerger => self.pick(
                "each opponent's score times the points taken from them",
                "各对手的积分乘以从该对手取得的分数，再求和",
            ),
            TieBreak::Wins => self.pick("games won, with byes and forfeits", "获胜的局数，含轮空和对手弃权"),
            TieBreak::DirectEncounter => self.pick(
                "the points that the tied players took from each other, counted again among any who are still tied",
                "同分选手之间对局的得分；仍然相同的，再比较他们之间的得分",
            ),
            TieBreak::FewerGames => self.pick("the fewer, the better", "对局少者列前"),
        }
    }

    /// `round` is from 0.
    pub(super) fn round(self, round: usize) -> String {
        self.pick(format!("Round {}", round + 1), format!("第 {} 轮", round + 1))
    }

    /// Says nothing of a result that a posted log proves.
    pub fn source(self, source: Source) -> Option<&'static str> {
        match source {
            Source::Log => None,
            Source::Provisional => Some(self.pick("provisional", "暂定")),
            Source::Forfeit => Some(self.pick("forfeit", "弃权")),
            Source::Correction => Some(self.pick("corrected", "改判")),
            Source::RealBoard => Some(self.pick("on a real board", "实体棋盘")),
        }
    }

    /// Names one game, in the middle of a sentence.
    pub(super) fn game(self, LegId { round, board, leg }: LegId) -> String {
        let encounter = self.view.rounds.get(round).and_then(|round| round.encounters.get(board));
        let players = encounter.map(|encounter| encounter.players.map(|it| self.name(it).as_str()));
        let ([one, other], round, leg) = (players.unwrap_or(["?"; 2]), round + 1, leg + 1);
        if encounter.is_some_and(|encounter| encounter.legs.len() > 1) {
            self.pick(
                format!("game {leg} of {one} against {other} in round {round}"),
                format!("第 {round} 轮 {one} 对 {other} 的第 {leg} 局"),
            )
        } else {
            self.pick(
                format!("{one} against {other} in round {round}"),
                format!("第 {round} 轮 {one} 对 {other} 一局"),
            )
        }
    }

    /// Who decided what, and why.
    pub fn decision(self, decision: &DecisionView) -> String {
        let (by, what) = (&decision.by, self.decided(&decision.what));
        match &decision.reason {
            Some(why) => {
                self.pick(format!("{by} {what}: “{why}”"), format!("{by} {what}：“{why}”"))
            }
            None => self.pick(format!("{by} {what}."), format!("{by} {what}。")),
        }
    }

    fn decided(self, what: &Decided) -> String {
        match what {
            Decided::AdmittedLate(entrant) => {
                let name = self.name(*entrant);
                self.pick(format!("admitted {name} late"), format!("准许 {name} 中途加入"))
            }
            Decided::Withdrew(entrant) => {
                let name = self.name(*entrant);
                self.pick(format!("withdrew {name}"), format!("让 {name} 退出比赛"))
            }
            Decided::Paused => self.pick("paused the tournament", "暂停了比赛").into(),
            Decided::Resumed => self.pick("resumed the tournament", "恢复了比赛").into(),
            Decided::PairedByHand(round) => {
                let round = round + 1;
                self.pick(
                    format!("paired round {round} by hand"),
                    format!("手动编排了第 {round} 轮"),
                )
            }
            Decided::Verdict(leg, verdict) => self.verdict(&self.game(*leg), *verdict),
            Decided::HandedOver(person) => {
                let name = &person.name;
                self.pick(
                    format!("handed the tournament over to {name}"),
                    format!("把比赛移交给 {name}"),
                )
            }
            Decided::EndedEarly => self.pick("ended the tournament early", "提前结束了比赛").into(),
        }
    }

    fn verdict(self, game: &str, verdict: Verdict) -> String {
        let result = |winner: Option<usize>| match winner.map(|winner| self.name(winner)) {
            Some(name) => self.pick(format!("a win for {name}"), format!(" {name} 胜")),
            None => self.pick("a draw", "和棋").into(),
        };
        match verdict {
            Verdict::Forfeit { winner: None } => {
                self.pick(format!("ruled that both forfeit {game}"), format!("判{game}双方弃权"))
            }
            Verdict::Forfeit { winner } => self.pick(
                format!("ruled {game} {} by forfeit", result(winner)),
                format!("因弃权判{game}为{}", result(winner)),
            ),
            Verdict::Correct { winner } => self.pick(
                format!("corrected {game} to {}", result(winner)),
                format!("把{game}改判为{}", result(winner)),
            ),
            Verdict::RealBoard { winner } => self.pick(
                format!("recorded {game} as {} on a real board", result(winner)),
                format!("记录{game}在实体棋盘上的结果为{}", result(winner)),
            ),
            Verdict::Replay => {
                self.pick(format!("ordered a replay of {game}"), format!("判{game}重赛"))
            }
        }
    }
}
