use super::{Data, Item, Shape};
use crate::tape::{Builder, Site};
use std::cell::Cell;

impl Item {
    /// Writes a record and its context onto a tape. What is written more than once is marked as shared.
    pub fn write(&self, context: &Self, out: &mut Builder) {
        for item in [self, context] {
            item.count_visits();
            item.write_counted(out);
        }
        self.forget_visits();
        context.forget_visits();
    }

    fn visits(&self) -> &Cell<u8> {
        if let Data::Container(_, contents) = self.data() { &contents.visits } else { &self.0.visits }
    }

    fn count_visits(&self) {
        if self.visits().replace(self.visits().get().saturating_add(1)) == 0 {
            self.children().iter().for_each(Self::count_visits);
        }
    }

    /// Another request of the same text may write the same parts.
    fn forget_visits(&self) {
        if self.visits().take() > 0 {
            self.children().iter().for_each(Self::forget_visits);
        }
    }

    fn write_counted(&self, out: &mut Builder) {
        out.key(self.key()).site(Site { shared: self.site().shared || self.visits().get() > 1, ..self.site() });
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
