use super::{Data, Item, Shape};
use crate::syntax::{Builder, Site};
use std::cell::Cell;

impl Item {
    /// Writes it onto a tape. What is written more than once is marked as shared.
    pub fn write(&self, out: &mut Builder) {
        self.count_visits();
        self.write_counted(out);
    }

    fn count_visits(&self) {
        let is_first = |visits: &Cell<u8>| visits.replace(visits.get().saturating_add(1)) == 0;
        match self.data() {
            Data::Container(_, contents) if is_first(&contents.visits) => {
                contents.children.iter().for_each(Self::count_visits);
            }
            _ => _ = is_first(&self.0.visits),
        }
    }

    fn write_counted(&self, out: &mut Builder) {
        let visits = if let Data::Container(_, contents) = self.data() { &contents.visits } else { &self.0.visits };
        out.key(self.key()).site(Site { shared: self.site().shared || visits.get() > 1, ..self.site() });
        match self.data() {
            Data::Null => out.null(),
            Data::Bool(value) => out.bool(*value),
            Data::Integer(number) | Data::Float(number) => out.number(*number),
            Data::String(text) => out.string(text),
            Data::Unknown(name) => out.unknown(name),
            Data::Foreign(description) => out.foreign(description),
            Data::Past(limit) => out.refuse(*limit),
            Data::Container(Shape::Tuple, _) => out.foreign("a tuple"),
            Data::Container(Shape::Call(name), _) => out.unknown(name),
            Data::Container(shape, contents) => {
                if *shape == Shape::List {
                    out.begin_list()
                } else {
                    out.begin_map()
                }
                for child in &contents.children {
                    if !out.is_full() {
                        child.write_counted(out);
                    }
                }
                out.end();
            }
        }
    }
}
