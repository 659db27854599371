//! Training goes on from any journal, and each note that was read can be written again.
#![no_main]

use wuzi_train::{Course, Day, Journal, Progress, Timestamp, TrainAct, Trainer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (journal, mut progress) = (Journal::read(&[bytes.into()]), Progress::default());
    for note in &journal.notes {
        assert_eq!(Journal::read(&[note.line().into()]).notes, std::slice::from_ref(note));
        progress.add(note);
    }
    let now = journal.notes.last().map_or(Timestamp { at: 0, day: Day(0) }, |note| note.time);
    progress.streak(now.day);
    let comebacks: Vec<_> = progress.comebacks(now.day).iter().map(|it| it.id).collect();
    let mut trainer = Trainer::new(progress, 0);
    for id in comebacks {
        for act in [TrainAct::Begin(Course::Comebacks(Some(id))), TrainAct::Hint, TrainAct::Reveal]
        {
            trainer.act(act, now);
        }
    }
});
