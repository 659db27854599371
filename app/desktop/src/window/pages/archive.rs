//! My games, and the dialogs by which games come in and go out.

use tr::tr;
use wuzi_client::{ArchiveCommand, Listed, Source, Summary, View, Volume};
use wuzi_records::Record;
use wuzi_rules::{Move, Rule, Size};
use wuzi_ui::Tone;

use super::dialogs::Description;
use crate::window::{
    blocks::{Block, banner, button, choices, copyable, field, heading, note, row},
    catalogue::{Entry, Filter},
    files::Browse,
    intent::{Dialog, Field, Intent, Submission},
    state::State,
    study::StudyAct,
    words::{self, dotted, when},
};

/// Enough to fill the tallest window.
const ROWS_AT_ONCE: usize = 28;
const RIVALS_SHOWN: usize = 3;

pub(super) fn page(state: &State) -> Vec<Block> {
    let (catalogue, archive) = (&state.catalogue, &state.view.archive);
    let filters = [
        (tr!("All"), Filter::All),
        (tr!("Won"), Filter::Won),
        (tr!("Lost"), Filter::Lost),
        (tr!("Drawn"), Filter::Drawn),
        (tr!("Certified"), Filter::Certified),
        (source(Source::Local), Filter::From(Source::Local)),
        (source(Source::Analysis), Filter::From(Source::Analysis)),
        (source(Source::Import), Filter::From(Source::Import)),
    ];
    let totals = catalogue.totals;
    let totals = when(
        totals != Default::default(),
        tr!("{} won, {} lost, {} drawn", totals.wins, totals.losses, totals.draws),
    );
    let mut blocks = vec![
        heading(tr!("My games"))
            .detail(dotted([tr!("{n} game" | "{n} games" % catalogue.len()), totals]))
            .buttons([
                button(tr!("Open or paste"), Dialog::Open),
                button(tr!("Import files"), Intent::Browse(Browse::Import))
                    .enabled(archive.importing.is_none()),
            ]),
        field(tr!("Search"), Field::Query, state, Submission::Nothing)
            .detail(tr!("Player, event, date or rule")),
        choices(
            tr!("Show"),
            filters.map(|(label, filter)| {
                button(label, Intent::Filter(filter)).selected(filter == state.filter)
            }),
        ),
    ];
    let rivals = catalogue
        .rivals
        .iter()
        .take(RIVALS_SHOWN)
        .map(|(name, record)| format!("{name}: {}", words::record(*record)));
    blocks.extend(
        (!catalogue.rivals.is_empty()).then(|| note(rivals.collect::<Vec<_>>().join("    "))),
    );
    if catalogue.len() == 0 {
        blocks.push(note(match &archive.volumes {
            None => tr!("Loading…"),
            Some(_) if !state.view.is_finished_listed => tr!("Loading…"),
            Some(_) if state.filter != Filter::All || !state.typed(Field::Query).is_empty() => {
                tr!("No game matches.")
            }
            Some(_) => tr!("Games that you play, analyse or import are kept here."),
        }));
    }
    blocks
}

pub(super) fn rows(state: &State) -> Vec<Block> {
    let describe = |entry: Entry| {
        let row = match entry {
            Entry::Signed(game) => signed_row(game),
            Entry::Unsigned(volume, game) => unsigned_row(volume, game),
        };
        let delete = button(tr!("Delete"), ArchiveCommand::Delete(entry.id()))
            .spoken(tr!("Delete: {}", row.face.title));
        row.button(delete)
    };
    state.catalogue.entries(state.first_row).take(ROWS_AT_ONCE).map(describe).collect()
}

pub(super) fn signed_row(game: &Summary) -> Block {
    let has_won = game.outcome.winner.map(|winner| winner == game.seat);
    let title = words::result_against(game.opponent_name.as_str(), has_won, game.outcome.reason);
    let proof = if game.outcome.certified { tr!("certified") } else { tr!("not certified") };
    let detail = dotted([
        words::reason(game.outcome.reason),
        words::rule(game.terms.setup.rule),
        tr!("{n} move" | "{n} moves" % game.moves),
        proof,
    ]);
    replayable(Entry::Signed(game), title)
        .stone(game.colour)
        .detail(detail)
        .aside(words::date(game.date))
}

fn unsigned_row(volume: &Volume, game: &Listed) -> Block {
    let names = [&game.black, &game.white].map(|name| if name.is_empty() { "?" } else { name });
    let title = if names == ["?"; 2] { source(volume.source) } else { names.join(" – ") };
    let (result, rule) = (game.result.map(words::winner), game.rule.map(words::rule));
    let detail = [
        result,
        rule,
        Some(tr!("{n} move" | "{n} moves" % game.moves)),
        Some(tr!("unsigned")),
        Some(game.event.to_string()),
    ];
    let date = if game.date.is_empty() {
        words::date(volume.saved)
    } else {
        game.date.chars().take(12).collect()
    };
    replayable(Entry::Unsigned(volume, game), title)
        .detail(dotted(detail.into_iter().flatten()))
        .aside(date)
}

fn replayable(entry: Entry, title: String) -> Block {
    row(&title).button(
        button(tr!("Replay"), ArchiveCommand::Open(entry.id())).spoken(tr!("Replay: {}", title)),
    )
}

fn source(source: Source) -> String {
    match source {
        Source::Local => tr!("Played here"),
        Source::Analysis => tr!("Analysis"),
        Source::Import => tr!("Imported"),
    }
}

pub(super) fn progress(view: &View) -> Option<Block> {
    let Some((done, found)) = view.archive.importing else {
        return view.archive.is_opening.then(|| banner(Tone::Plain, tr!("Opening…")));
    };
    let importing =
        banner(Tone::Good, tr!("Importing…")).detail(tr!("{} of {} games", done, found));
    Some(importing.button(button(tr!("Cancel"), ArchiveCommand::CancelImport)))
}

pub(super) fn undo_banner(view: &View) -> Option<Block> {
    let count = Some(view.archive.deleted.len()).filter(|&count| count > 0)?;
    let deleted = banner(Tone::Plain, tr!("{n} game deleted" | "{n} games deleted" % count));
    Some(
        deleted
            .detail(tr!("You can undo this until you quit Wuzi."))
            .button(button(tr!("Undo delete"), ArchiveCommand::Undelete)),
    )
}

pub(super) fn open_dialog(state: &State) -> Description {
    let text = field(tr!("Game"), Field::Pasted, state, Submission::Open).tall().focused();
    let mut blocks =
        vec![text.detail(tr!("Paste moves such as h8i9j10, a record, or a file's path"))];
    blocks.extend(state.error_in(Submission::Open));
    blocks.push(note(tr!("Wuzi reads SGF, RenLib, Piskvork, PlayOK, renju.net and Yixin files.")));
    let buttons = vec![
        button(tr!("Choose a file"), Intent::Browse(Browse::Open)),
        button(tr!("Cancel"), Intent::CloseDialog),
        button(tr!("Open"), Submission::Open).primary(),
    ];
    (tr!("Open or paste"), blocks, buttons)
}

pub(super) fn study_dialog(state: &State) -> Description {
    let study = &state.study;
    let then_close =
        |label: String, intent: Intent| button(label, intent.then(Intent::CloseDialog));
    let rules = Rule::ALL.map(|rule| {
        button(words::rule(rule), StudyAct::SetRule(rule)).selected(rule == study.record.rule())
    });
    let is_move = study.node != Record::ROOT;
    let sizes = [15, 19, 20].into_iter().filter_map(|lines| Size::try_from(lines).ok());
    let path = field(tr!("Export to"), Field::Path, state, Submission::Export)
        .detail("game.sgf, .psq, .txt, .png, .svg");
    let mut blocks = vec![
        choices(tr!("Rule"), rules),
        choices(
            tr!("This move"),
            [
                then_close(tr!("Make it the main line"), StudyAct::Promote.into()).enabled(is_move),
                then_close(tr!("Delete from here"), StudyAct::Prune.into()).enabled(is_move),
                then_close(tr!("Pass"), StudyAct::Play(Move::Pass).into()),
            ],
        ),
        choices(
            tr!("Empty board"),
            sizes.map(|size| then_close(format!("{0}×{0}", size.get()), Intent::NewStudy(size))),
        ),
        path.buttons([
            button(tr!("Export"), Submission::Export),
            button(tr!("Browse"), Intent::Browse(Browse::Export)),
        ]),
    ];
    blocks.extend(state.error_in(Submission::Export));
    let moves = wuzi_records::move_string(&study.record, Some(study.node)).unwrap_or_default();
    blocks.extend((!moves.is_empty()).then(|| copyable(tr!("Moves"), &moves)));
    blocks.push(note(tr!("Your variations and comments are saved in My games, as a copy.")));
    let import = then_close(tr!("Add to my games"), Intent::ImportCollection)
        .enabled(study.signed.is_none());
    (
        tr!("Analysis"),
        blocks,
        vec![
            button(tr!("Open or paste"), Dialog::Open),
            import,
            button(tr!("Close"), Intent::CloseDialog).primary(),
        ],
    )
}
