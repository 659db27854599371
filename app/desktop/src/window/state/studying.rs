//! The window's state as it concerns the archive and the analysis board.

use std::{path::PathBuf, time::Duration};

use tr::tr;
use wuzi_client::{ArchiveCommand, now};

use super::State;
use crate::{
    export::{self, ExportError},
    window::{
        intent::{Field, Page},
        study::{Study, StudyAct, Tab},
    },
};

/// So that a comment is not written out at each letter.
const SAVE_DELAY: Duration = Duration::from_secs(2);

impl State {
    /// Does what time or the last change has made due.
    pub(in crate::window) fn tick(&mut self) {
        self.toast.take_if(|(_, until)| *until <= now());
        self.refused.take_if(|_| self.toast.is_none());
        self.study.tick();
        self.direct_coach();
        if self.page == Page::Archive {
            let query = self.typed(Field::Query).to_owned();
            self.catalogue.update(&self.view, &query, self.filter);
        }
        if self.study.unsaved_since.is_some_and(|since| now().since(since) >= SAVE_DELAY) {
            self.save_study();
        }
    }

    pub(super) fn begin_study(&mut self, study: Study) {
        self.put_study_aside();
        self.study = study;
        self.go(Page::Study);
        self.dialog = None;
    }

    pub(super) fn review(&mut self) {
        let signed = self.table().map(|table| Study::of(table.game.clone().into()));
        let local = || {
            let local = self.view.local.as_ref()?;
            let mut study = Study::within(vec![local.record(&self.view.settings.name)].into(), 0);
            study.opening_moves = local.game().opening_moves();
            Some(study)
        };
        if let Some(study) = signed.or_else(local) {
            self.begin_study(study);
            self.study.act(StudyAct::Show(Tab::Review));
        }
    }

    pub(super) fn put_study_aside(&mut self) {
        self.study.plays_at = None;
        self.save_study();
    }

    pub(super) fn export(&mut self) -> Result<(), String> {
        let path = PathBuf::from(self.typed(Field::Path).trim());
        let bytes = export::bytes(&path, &[self.study.own_record()], Some(self.study.node));
        let bytes = bytes.map_err(|error| match error {
            ExportError::Write(_) => {
                tr!("That format cannot hold this game's passes or set-up stones. Use SGF.")
            }
            _ => tr!("End the name in .sgf, .psq, .txt, .png or .svg."),
        })?;
        self.client.send(ArchiveCommand::Export(std::path::absolute(&path).unwrap_or(path), bytes));
        self.dialog = None;
        Ok(())
    }

    fn save_study(&mut self) {
        if self.study.unsaved_since.take().is_some() {
            self.client.send(ArchiveCommand::SaveAnalysis(
                self.study.number,
                self.study.own_record().into(),
            ));
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.save_study();
    }
}
