//! What the tabs of lessons, puzzles and mistakes offer.

use tr::tr;
use wuzi_client::Language;
use wuzi_rules::Rule;
use wuzi_train::{Book, CHAPTERS, Comeback, Course, Day, Filter, Lesson, Progress, Theme};
use wuzi_ui::Tile;

use crate::window::words::{self, dotted};

/// Of those that are due, and of those that are not. The rest move up as these are solved.
const LISTED_COMEBACKS: usize = 30;

#[derive(Default)]
pub(super) struct Offering {
    pub(super) lead: String,
    pub(super) detail: String,
    /// The name of the tab's button, and what it begins.
    pub(super) action: String,
    pub(super) next: Option<Course>,
    /// Each has a title.
    pub(super) groups: Vec<(String, Vec<(Tile, Course)>)>,
}

fn tile(key: String, title: String, detail: String) -> Tile {
    Tile { key: key.into(), title: title.into(), detail: detail.into(), ..Tile::default() }
}

impl Offering {
    pub(super) fn course_of(&self, key: &str) -> Option<Course> {
        let mut tiles = self.groups.iter().flat_map(|(_, tiles)| tiles);
        tiles.find(|(tile, _)| tile.key == key).map(|(_, course)| *course)
    }

    pub(super) fn of_lessons(progress: &Progress, language: Language) -> Self {
        let next = Lesson::all().find(|lesson| !progress.has_finished(lesson));
        let finished = Lesson::all().filter(|lesson| progress.has_finished(lesson)).count();
        let offer = |lesson: &'static Lesson| {
            let length = tr!("{n} exercise" | "{n} exercises" % lesson.exercises.len());
            let tile = Tile {
                sign: lesson.number().to_string().into(),
                is_done: progress.has_finished(lesson),
                is_urgent: next.is_some_and(|next| next.id == lesson.id),
                ..tile(lesson.id.into(), words::spoken_in(language, lesson.title), length)
            };
            (tile, Course::Lesson(lesson))
        };
        let chapters = CHAPTERS.iter().map(|chapter| {
            (words::spoken_in(language, chapter.title), chapter.lessons.iter().map(offer).collect())
        });
        Self {
            lead: next.map_or(tr!("You have finished every lesson"), |next| {
                tr!("Lesson {}: {}", next.number(), words::spoken_in(language, next.title))
            }),
            detail: tr!("{} of {} lessons finished", finished, Lesson::all().count()),
            action: match next {
                None => tr!("Solve puzzles"),
                Some(_) => tr!("Start the lesson"),
            },
            next: Some(next.map_or(Course::Puzzles(Filter::default()), Course::Lesson)),
            groups: chapters.collect(),
        }
    }

    pub(super) fn of_themes(progress: &Progress, rule: Rule) -> Self {
        let tally = |theme| {
            let ids: Vec<_> = Book::built_in().ids(Filter { rule, theme }).collect();
            let solved = ids.iter().filter(|id| progress.solved().contains(id)).count();
            (!ids.is_empty()).then_some((solved, ids.len()))
        };
        let themes = Theme::ALL.into_iter().filter_map(|theme| {
            let ((solved, all), (sign, gist)) = (tally(Some(theme))?, words::theme_gist(theme));
            let tile = Tile {
                sign: sign.into(),
                tally: format!("{solved} / {all}").into(),
                ..tile(format!("{theme:?}"), words::puzzle_theme(theme), gist)
            };
            Some((tile, Course::Puzzles(Filter { rule, theme: Some(theme) })))
        });
        let (solved, all) = tally(None).unwrap_or_default();
        Self {
            lead: tr!("At your level"),
            detail: tr!("{} of {} solved", solved, all),
            action: tr!("Solve puzzles"),
            next: Some(Course::Puzzles(Filter { rule, theme: None })),
            groups: vec![(tr!("Or choose a theme"), themes.collect())],
        }
    }

    pub(super) fn of_comebacks(progress: &Progress, unexamined: usize, today: Day) -> Self {
        let (due, later): (Vec<_>, Vec<_>) =
            progress.comebacks(today).into_iter().partition(|comeback| comeback.due <= today);
        let offer = |comeback: &&Comeback| {
            let puzzle = comeback.puzzle()?;
            let (title, source) = match &comeback.origin {
                Some(it) => (words::kind_of_mistake(it.mistake.slip), words::origin(it)),
                None => (words::puzzle_goal(&puzzle), tr!("A puzzle rated {}", puzzle.rating)),
            };
            let detail = dotted([source, words::comes_back(comeback.due, today)]);
            let tile = tile(comeback.id.to_string(), title, detail);
            Some((tile, Course::Comebacks(Some(comeback.id))))
        };
        let groups = [(tr!("For today"), &due), (tr!("For later"), &later)]
            .into_iter()
            .filter(|(_, all)| !all.is_empty())
            .map(|(title, all)| {
                (title, all.iter().take(LISTED_COMEBACKS).filter_map(offer).collect())
            });
        Self {
            lead: match due.len() {
                0 => tr!("Nothing to go over today"),
                due => tr!("{n} position to go over" | "{n} positions to go over" % due),
            },
            detail: match (unexamined, progress.games().count()) {
                (0, 0) => tr!("Finish a game against the computer or another player."),
                (0, games) => {
                    tr!("{n} game of yours was searched."
                        | "{n} games of yours were searched." % games)
                }
                (left, _) => tr!("Searching your games: {} to go…", left),
            },
            action: tr!("Go over them"),
            next: (!due.is_empty()).then_some(Course::Comebacks(None)),
            groups: groups.collect(),
        }
    }
}
