//! The kind `bundle`.

use crate::check::{Checked, Checker, Format, Record, Sorter};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::context::{Api, ApiContext};
use crate::ray::rules::Reader;
use crate::ray::{print, read};
use crate::tape::{Node, ReadText};

impl Record for Bundle {
    const KIND: &'static str = "bundle";
    const CONTEXT_KEYS: &'static [&'static str] = &["api"];
    const TELLTALE_KEYS: &'static [&'static str] = &["CPU", "GPU"];
    const READ_TEXT: ReadText = read::read_bundle;
    const FORMATS: &'static [Format] = print::FORMATS;
    type Context = ApiContext;
    type Outcome = ();

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        Reader::new(Api::of(cx), None).bundle(node, cx).into()
    }

    fn check_into(list: Node, cx: &mut Checker, sorter: &mut Sorter<Self>) {
        let mut reader = Reader::new(Api::of(cx), None);
        for node in list.children() {
            sorter.add(reader.bundle(node, cx));
        }
    }

    fn print(&self, format: Format) -> Option<String> {
        print::bundle(self, format)
    }
}
