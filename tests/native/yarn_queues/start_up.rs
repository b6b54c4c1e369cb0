//! Files whose queues are sound, and with which a ResourceManager may still not start.

use super::texts::{property, xml};
use super::*;

fn two_queues() -> String {
    xml(&property("root.a.capacity", "70"))
}

fn declaring(encoding: &str, comment: &str) -> String {
    let file = two_queues();
    format!("<?xml version='1.0' encoding='{encoding}'?><!-- {comment} -->{}", &file[file.find("<conf").unwrap()..])
}

#[test]
fn an_encoding_that_the_text_may_not_have_is_named() {
    let statuses = [("UTF-16", "a"), ("US-ASCII", "é"), ("US-ASCII", "a"), ("ISO-8859-1", "é")]
        .map(|(encoding, comment)| status_of(&declaring(encoding, comment)));
    assert_eq!(statuses, [Status::Unknown, Status::Fails, Status::Fits, Status::Fits]);
    assert_eq!(mended(&declaring("utf-16", "a"), cluster()), declaring("UTF-8", "a"));
}

#[test]
fn what_surrounds_pasted_xml_is_not_passed_in_silence() {
    let text = format!("$ cat capacity-scheduler.xml\n{}", two_queues());
    assert_eq!(mended(&text, cluster()), two_queues());
    let pasted = run(&text);
    assert_eq!((pasted.rules(), pasted.outcome), (vec!["yarn/file-as-saved"], run(&two_queues()).outcome));
}

#[test]
fn the_keys_of_a_plan_count_when_the_reservation_system_is_on() {
    let judged = |key: &str, settings: Json| {
        let context = json!({"cluster": cluster()["cluster"], "settings": settings});
        status(KIND, &json!(with(&format!("root.a.reservable=true; root.a.{key}"))), &context)
    };
    let on = || json!({"yarn.resourcemanager.reservation-system.enable": "true"});
    for key in ["reservation-agent=Greedy", "reservation-planner=None", "average-capacity=50%", "reservation-window=1d"]
    {
        let statuses = [on(), Json::Null, json!({})].map(|settings| judged(key, settings));
        assert_eq!(statuses, [Status::Fails, Status::Unknown, Status::Fits], "{key}");
    }
    assert_eq!(judged("reservation-policy=com.example.Policy", on()), Status::Unknown);
    assert_eq!(judged("average-capacity=50", on()), Status::Fits);
}
