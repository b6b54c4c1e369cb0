//! Compares the reader with roxmltree on generated documents, sound and damaged.

use super::parse;
use crate::tape::Notation;
use crate::tape::{Reading, Span, Text};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

/// The name and own text of each element and attribute, in document order.
type Flat = Vec<(String, String)>;

fn ours(text: &str) -> Option<Flat> {
    let text = Text::new(text, "input".into(), Default::default());
    let elements = parse(&mut Reading::quiet(&text), Span::new(0, text.body().len()))?;
    let kept =
        elements.into_iter().filter(|element| element.site.notation != Notation::Attribute || element.text != "urn:x");
    Some(kept.map(|element| (element.name.to_owned(), element.text)).collect())
}

fn theirs(text: &str) -> Option<Flat> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).ok()?;
    let flat = document.descendants().filter(roxmltree::Node::is_element).flat_map(|element| {
        let text = element.children().filter(roxmltree::Node::is_text).filter_map(|child| child.text()).collect();
        let attributes =
            element.attributes().map(|attribute| (attribute.name().to_owned(), attribute.value().to_owned()));
        [(element.tag_name().name().to_owned(), text)].into_iter().chain(attributes)
    });
    Some(flat.collect())
}

fn element() -> impl Strategy<Value = String> {
    let leaf = select(
        &["a b", "é😀", "\r\n", "&amp;&#65;&#x42;", "&e;", "<![CDATA[<&]]>", "<!-- <a> -->", "<?p q?>", "<b/>"][..],
    );
    leaf.prop_map(String::from).prop_recursive(3, 12, 3, |inner| {
        let attributes = select(&["", " k=\"v\"", " k = 'a\"&lt;' j=''\n"][..]);
        (select(&["a", "x:b", "é-1"][..]), attributes, prop::collection::vec(inner, 0..3))
            .prop_map(|(name, attributes, content)| format!("<{name}{attributes}>{}</{name} >", content.concat()))
    })
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(61), failure_persistence: None, ..Config::default() })]

    #[test]
    fn agrees_with_roxmltree(
        declaration in select(&["", "<?xml version=\"1.0\" encoding='UTF-8'?>\n"][..]),
        content in element(),
        at: Index,
        lost in 0..3usize,
        noise in "[<>/!?&;=\"'a1\u{1}\\]-]{0,2}",
    ) {
        let head = format!("{declaration}<!DOCTYPE c SYSTEM \"a>[\" [<!-- ] --><!ENTITY e 'v>'><!ELEMENT c ANY>]>\n<c xmlns:x='urn:x'>");
        let body: Vec<char> = format!("{content}</c>\n<!-- end -->").chars().collect();
        let sound = head.clone() + &String::from_iter(&body);
        prop_assert!(ours(&sound).is_some());
        let at = at.index(body.len() - lost);
        let damaged = head + &String::from_iter(&body[..at]) + &noise + &String::from_iter(&body[at + lost..]);
        // XML needs a blank after an instruction's name, and roxmltree does not.
        prop_assume!(damaged.matches("<?").count() == damaged.matches("<?p ").count() + usize::from(!declaration.is_empty()));
        for text in [sound, damaged] {
            prop_assert_eq!(ours(&text), theirs(&text), "{}", text);
        }
    }
}
