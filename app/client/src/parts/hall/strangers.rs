//! Players met through a server, who are neither listed as nearby nor remembered.

use std::collections::BTreeSet;

use wuzi_protocol::{Path, PlayerKey};

#[derive(Default)]
pub(super) struct Strangers {
    /// Those met in no other way. They stay here after the game, since their app may dial again.
    remote: BTreeSet<PlayerKey>,
    /// The opponents in online games, remote or not.
    opponents: BTreeSet<PlayerKey>,
}

impl Strangers {
    /// An opponent can come through the relay before the pairing does.
    pub(super) fn linked(&mut self, peer: PlayerKey, path: Path) {
        self.remote.extend((path == Path::Relayed).then_some(peer));
    }

    pub(super) fn befriend(&mut self, peer: PlayerKey) {
        self.remote.remove(&peer);
    }

    /// Takes the opponents of the moment, and returns the remote ones whose game has been left.
    pub(super) fn review(
        &mut self,
        opponents: &[PlayerKey],
        is_known: impl Fn(PlayerKey) -> bool,
        is_near: impl Fn(PlayerKey) -> bool,
    ) -> Vec<PlayerKey> {
        let before = std::mem::replace(&mut self.opponents, opponents.iter().copied().collect());
        self.remote.extend(self.opponents.difference(&before).filter(|&&key| !is_known(key)));
        let left = before.difference(&self.opponents).filter(|key| self.remote.contains(key));
        let left = left.copied().collect();
        self.remote.retain(|&key| self.opponents.contains(&key) || !is_near(key));
        left
    }

    pub(super) fn contains(&self, key: PlayerKey) -> bool {
        self.remote.contains(&key) || self.opponents.contains(&key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BO: PlayerKey = PlayerKey([2; 32]);

    #[test]
    fn a_remote_opponent_is_a_stranger_before_during_and_after_the_game() {
        let mut strangers = Strangers::default();
        strangers.linked(BO, Path::Relayed);
        for (opponents, parted) in [(&[][..], &[][..]), (&[BO], &[]), (&[], &[BO]), (&[], &[])] {
            assert_eq!(strangers.review(opponents, |_| true, |_| false), parted);
            assert!(strangers.contains(BO));
        }
        strangers.review(&[], |_| true, |_| true);
        assert!(!strangers.contains(BO));
    }

    #[test]
    fn a_neighbour_is_one_again_after_an_online_game_and_keeps_the_link() {
        let mut strangers = Strangers::default();
        strangers.linked(BO, Path::Direct);
        strangers.review(&[BO], |_| true, |_| false);
        assert!(strangers.contains(BO));
        assert_eq!(strangers.review(&[], |_| true, |_| false), []);
        assert!(!strangers.contains(BO));
    }
}
