//! Makes one request of all the times that a call is evaluated.

use crate::syntax::tree::{Data, Item};
use crate::tape::Site;

/// What two evaluations of the same text agree on. The rest is unknown, under the name that `name` gives its item.
pub fn agreed(one: &Item, other: &Item, name: &dyn Fn(&Item) -> Data) -> Item {
    let is_same = match (one.data(), other.data()) {
        (Data::Unknown(_) | Data::Past(_), _) | (Data::Null, Data::Null) => true,
        (Data::Bool(a), Data::Bool(b)) => a == b,
        (Data::Integer(a), Data::Integer(b)) | (Data::Float(a), Data::Float(b)) => a.to_bits() == b.to_bits(),
        (Data::String(a), Data::String(b)) => a == b,
        (Data::Foreign(a), Data::Foreign(b)) => a == b,
        (&Data::Container(shape, _), _) if other.shape() == Some(shape) && have_same_keys(one, other) => {
            let children =
                one.children().iter().zip(other.children()).map(|(own, others)| agreed(own, others, name)).collect();
            return Data::container(shape, children).at(site_of_both(one, other)).named(one.key());
        }
        _ => false,
    };
    let site = site_of_both(one, other);
    if is_same {
        return one.at(site);
    }
    let unknown = if other.is_unknown() { other.data().clone() } else { name(one) };
    unknown.at(Site { computed: true, ..site }).named(one.key())
}

fn have_same_keys(one: &Item, other: &Item) -> bool {
    one.children().iter().map(Item::key).eq(other.children().iter().map(Item::key))
}

/// If they are written in two places, a change to one does not mend both.
fn site_of_both(one: &Item, other: &Item) -> Site {
    let (site, others) = (one.site(), other.site());
    Site { used_elsewhere: site.used_elsewhere || others.used_elsewhere || site.value != others.value, ..site }
}
