//! Why something cannot be done in a tournament or on a ladder, in the player's language.

use tr::tr;
use wuzi_client::{
    EventFileError, ladder,
    tournament::{MAX_ENTRANTS, Refused, Unpairable, file::FileError},
};

pub(in crate::window) fn refused(refused: Refused) -> String {
    match refused {
        Refused::Gone => tr!("That tournament, player or game is gone."),
        Refused::NotDirector => tr!("Only the director can do that."),
        Refused::CatchingUp => tr!("Wait a moment: your copy is being compared with the players'."),
        Refused::Over => tr!("The tournament is over."),
        Refused::StillOpen => tr!("Leave or end the tournament first."),
        Refused::OutsideHall => tr!("Enter the hall first."),
        Refused::Full => tr!("A tournament has at most {} players.", MAX_ENTRANTS),
        Refused::TooLate => tr!("It is too late to join this tournament."),
        Refused::TooFew => tr!("It takes two to start."),
        Refused::Busy => tr!("Finish the game in progress first."),
        Refused::NeedsReason => tr!("A correction needs a reason."),
        Refused::Absent => tr!("That player is not here."),
        Refused::Unpairable(Unpairable::Repeat(_)) => {
            tr!("In a round robin, two who have met cannot meet again.")
        }
        Refused::Unpairable(Unpairable::Unfinished) => tr!("The last round is not over yet."),
        Refused::Unpairable(_) => tr!("This format does not allow such a round."),
        Refused::OverLimit => tr!("That is past a limit. End or delete another tournament first."),
        Refused::Newer => tr!("That is from a newer Wuzi. Update this one first."),
        Refused::BadPlan | Refused::NotNow => tr!("That is not possible now."),
    }
}

pub(in crate::window) fn ladder_refused(refused: ladder::Refused) -> String {
    use ladder::Refused::*;
    match refused {
        Unknown => tr!("One of that ladder's members must be here, and invite you."),
        TooManyLadders => tr!("You keep as many ladders as Wuzi allows. Delete one first."),
        Full => tr!("That ladder is full."),
        Excluded => tr!("The founder has excluded you"),
        NoBots | NotAMember | NotTheFounder => tr!("That is not possible now."),
    }
}

pub(in crate::window) fn event_file_error(error: &EventFileError) -> String {
    match error {
        EventFileError::File(FileError::NotATournament) => {
            tr!("That file is not a Wuzi tournament.")
        }
        EventFileError::File(FileError::Version(_)) => {
            tr!("That is from a newer Wuzi. Update this one first.")
        }
        EventFileError::File(FileError::Changed | FileError::Cut { .. }) => {
            tr!("That file was changed or cut short after it was written.")
        }
        _ => tr!("That file cannot be read: {}", error),
    }
}
