use crate::support::{Checked, check, fixed};
use serde_json::json;

const BODY: &str = "<configuration a='>'>\
    <property><name>yarn.scheduler.capacity.root.queues</name><value>a</value></property>\
    <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>1<![CDATA[0]]>&#48;</value></property>\
    </configuration>";

fn scheduler(text: &str) -> Checked {
    check("capacity-scheduler", text, json!({}))
}

/// Each was given to `Configuration` of Hadoop 3.5.0.
#[test]
fn takes_the_declarations_that_hadoop_takes() {
    for (declaration, is_taken) in [
        (r#"<?xml version="1.1"?>"#, true),
        ("<?xml\tversion='1.0'?>", true),
        (r#"<?xml version = "1.0" ?>"#, true),
        (r#"<?xml version="1.0" encoding="UTF_8"?>"#, true),
        (r#"<?xml version="1.0" encoding="GBK"?>"#, true),
        (r#"<?xml version="1.0" standalone="no"?>"#, true),
        (r#"<?xml version="2.0"?>"#, false),
        (r#"<?xml versionx="1.0"?>"#, false),
        (r#"<?XML version="1.0"?>"#, false),
        ("<?xml?>", false),
        (r#"<?xml version="1.0" encoding="UFT-8"?>"#, false),
        (r#"<?xml version="1.0"encoding="UTF-8"?>"#, false),
        (r#"<?xml version="1.0" standalone="true"?>"#, false),
        (r#"<?xml encoding="UTF-8" version="1.0"?>"#, false),
    ] {
        assert_eq!(scheduler(&format!("{declaration}{BODY}")).ok, is_taken, "{declaration}");
    }
}

#[test]
fn straightens_the_quotes_of_a_declaration() {
    let text = format!("<?xml version=”1.0”?>{BODY}");
    assert_eq!(scheduler(&fixed(&text, &scheduler(&text).only().fixes[0])).problems, []);
}

#[test]
fn names_the_mistake() {
    for (text, cause) in [
        ("<a><b>", "never closed"),
        ("<a/><b/>", "outside the root"),
        ("<a><!-- a -- b --></a>", "holds --"),
        ("<a><!-- a</a>", "comment that is never closed"),
        ("<x:a/>", "prefix"),
        ("<a b=c/>", "not well-formed"),
    ] {
        assert!(scheduler(text).only().message.contains(cause), "{text}: {}", scheduler(text).only().message);
    }
}

#[test]
fn costly_documents_are_refused_on_a_small_stack() {
    let attributes: String = (0..1000).map(|n| format!(" a{n}=''")).collect();
    let nested = format!("<!DOCTYPE a [<!ENTITY x '{}'><!ENTITY y '{}'>]>", "x".repeat(9000), "&x;".repeat(200));
    let texts = [
        "<a>".repeat(50_000) + &"</a>".repeat(50_000),
        format!("<a{attributes}/>"),
        format!("{nested}<a>{}</a>", "&y;".repeat(200)),
    ];
    let refuses = move || texts.iter().for_each(|text| assert_eq!(scheduler(text).rules(), ["input/limit"]));
    std::thread::Builder::new().stack_size(1 << 20).spawn(refuses).unwrap().join().unwrap();
}
