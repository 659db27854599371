//! What a page is sent: data and never sentences, since guests read different languages.
//! `page/types.d.ts` has the same shapes.

mod board;
mod events;
mod hall;
mod history;
mod news;
mod table;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use history::{games_kept, replay};
pub(crate) use news::{bad_text, denial, news};
use serde_json::{Value, json};
use wuzi_client::View;
use wuzi_protocol::{Name, PlayerKey};

use crate::{order::TOP_LEVEL, pages::Standing, register::Status};

pub(crate) type Parts = BTreeMap<&'static str, Value>;

/// A part's name, whether two views may differ in it, and how it is made.
type Part = (&'static str, fn(&View, &View) -> bool, fn(&View) -> Value);

const PARTS: &[Part] = &[
    ("you", |a, b| a.settings.name != b.settings.name || a.problems != b.problems, hall::you),
    ("nearby", |a, b| !Arc::ptr_eq(&a.nearby, &b.nearby) || a.settings != b.settings, hall::nearby),
    ("hall", |a, b| a.hall != b.hall, hall::requests),
    ("chat", |a, b| !Arc::ptr_eq(&a.hall_chat.lines, &b.hall_chat.lines), hall::chat),
    ("live", |a, b| !Arc::ptr_eq(&a.live, &b.live), hall::live),
    ("tables", |a, b| a.tables != b.tables || a.hall.asking != b.hall.asking, table::signed),
    ("computer", |a, b| a.local != b.local || a.computer != b.computer, table::local),
    ("history", history::may_differ, history::list),
    ("tournaments", |a, b| !Arc::ptr_eq(&a.tournaments, &b.tournaments), events::tournaments),
    ("ladders", |a, b| !Arc::ptr_eq(&a.ladders, &b.ladders), events::ladders),
];

/// What one page has been sent.
#[derive(Default)]
pub(crate) struct Scene {
    view: Option<Arc<View>>,
    sent: Parts,
}

impl Scene {
    /// The parts that differ from those sent so far.
    pub(crate) fn changes(&mut self, standing: &Standing) -> Parts {
        let mut parts = Parts::from_iter(door(standing).map(|door| ("door", door)));
        if let Standing::Inside(player, _) = standing {
            let view = player.view();
            let last = self.view.replace(view.clone());
            for (name, may_differ, make) in PARTS {
                if last.as_ref().is_none_or(|last| may_differ(last, &view)) {
                    parts.insert(name, make(&view));
                }
            }
        }
        parts.retain(|name, part| self.sent.get(name) != Some(part));
        self.sent.extend(parts.clone());
        parts
    }
}

/// A page whose player is being started keeps what it shows.
fn door(standing: &Standing) -> Option<Value> {
    let (mut door, inviter) = match standing {
        Standing::Outside(Status::Waiting(knock), inviter) => {
            let (name, number) = (knock.name.as_str(), knock.number);
            (json!({ "stage": "waiting", "name": name, "number": number }), inviter)
        }
        Standing::Outside(Status::Refused, inviter) => (json!({ "stage": "refused" }), inviter),
        Standing::Outside(_, inviter) => (json!({ "stage": "new" }), inviter),
        Standing::Inside(_, inviter) => (json!({ "stage": "in", "top_level": TOP_LEVEL }), inviter),
        Standing::Full => return Some(json!({ "stage": "full" })),
        Standing::Arriving | Standing::Displaced => return None,
    };
    door["host"] = inviter.name.as_str().into();
    door["event"] = inviter.event.as_deref().map(|(id, plan)| events::plan(*id, plan)).into();
    Some(door)
}

fn person(view: &View, key: PlayerKey, name: &Name) -> Value {
    json!({ "key": key, "name": view.label(key, name) })
}

/// Adds the fields of one object to another.
fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}
