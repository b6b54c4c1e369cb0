//! REST bodies and lists. What the server makes of each slip was seen on Hadoop 3.5.0.

use super::*;
use crate::support::{fixed, underlined};
use willitfit::{Action, Edit, Effect, Segment, Value, edit, find, kind};

const JSON: &str = r#"{"reservation-submission-context": {
  "queue": "etl", "reservation-id": "reservation_1_1",
  "reservation-definition": {
    "reservation-name": "🙂", "arrival": 2840140800000, "deadline": 2840144400000,
    "reservation-requests": {
      "reservation-request-interpreter": 1,
      "reservation-request": [
        {"capability": {"memory": 1024, "vCores": 1}, "num-containers": 4, "min-concurrency": 2, "duration": 60000}
      ]}}}}"#;

const XML: &str = "<reservation-submission-context>
  <queue>etl</queue><reservation-id>reservation_1_1</reservation-id>
  <reservation-definition>
    <reservation-name>🙂</reservation-name><arrival>2840140800000</arrival><deadline>2840144400000</deadline>
    <reservation-requests>
      <reservation-request-interpreter>1</reservation-request-interpreter>
      <reservation-request>
        <capability><memory>1024</memory><vCores>1</vCores></capability>
        <num-containers>4</num-containers><min-concurrency>2</min-concurrency><duration>60000</duration>
      </reservation-request>
    </reservation-requests>
  </reservation-definition>
</reservation-submission-context>";

/// Leaves out the warning about older servers that every wrapped JSON body gets.
fn check(input: impl Serialize, context: Json) -> Checked {
    let mut report = super::check(input, context);
    report.problems.retain(|problem| problem.rule != "yarn/older-hadoop");
    report
}

/// As Hadoop 3.4 writes it: quoted numbers, and no brackets round a list of one.
fn listed(user: &str, containers: i64, recurrence: i64) -> Json {
    let start = if recurrence == 0 { START } else { 0 };
    let size = |containers: i64| json!({"memory": (1024 * containers).to_string(), "vCores": containers.to_string()});
    let request = json!({"capability": size(1), "min-concurrency": "1", "num-containers": "2", "duration": "60000"});
    json!({
        "acceptance-time": "1", "user": user, "reservation-id": "reservation_1_1",
        "resource-allocations": {"resource": size(containers), "startTime": start.to_string(), "endTime": (start + HOUR).to_string()},
        "reservation-definition": {
            "arrival": START.to_string(), "deadline": (START + HOUR).to_string(), "priority": "0",
            "recurrence-expression": recurrence.to_string(),
            "reservation-requests": {"reservation-request-interpreter": "1", "reservation-request": request},
        },
    })
}

#[test]
fn both_syntaxes_give_the_record() {
    let record = with(with(reservation("R_ALL", &[stage(4, 2, MINUTE)]), "name", "🙂"), "recurrence", "0");
    for body in [JSON, XML] {
        let report = check(body, cluster());
        assert_eq!((report.problems, report.value), (vec![], record.clone()));
        assert_eq!(find(body).iter().map(|found| found.kind).collect::<Vec<_>>(), ["reservation"]);
    }
}

#[test]
fn each_misreading_is_one_problem_whose_fix_restores_the_body() {
    let interpreter =
        "The server cannot read \"R_ALL\" as reservation-request-interpreter, and takes 0, which is R_ANY.";
    let containers = "The server cannot read \"4.0\" as num-containers, and takes 0. This stage asks for 0 containers, and the \
        planner needs at least 1.";
    for (body, (right, wrong), effect, message) in [
        (
            JSON,
            ("\"vCores\"", "\"vcores\""),
            Effect::Changes,
            "The server does not know \"vcores\", so it reads vCores as 0.",
        ),
        (
            JSON,
            ("\"memory\"", "\"memory-mb\""),
            Effect::Changes,
            "The server does not know \"memory-mb\", so it reads memory as 0.",
        ),
        (JSON, ("1024", "1024.0"), Effect::Changes, "The server cannot read \"1024.0\" as memory, and takes 0."),
        (JSON, ("preter\": 1", "preter\": \"R_ALL\""), Effect::Changes, interpreter),
        (JSON, ("containers\": 4", "containers\": 4.0"), Effect::Rejects, containers),
        (
            JSON,
            ("reservation-name", "name"),
            Effect::Changes,
            "The server does not know \"name\" here, and ignores it.",
        ),
        (XML, ("vCores", "vcores"), Effect::Changes, "The server does not know \"vcores\", so it reads vCores as 0."),
        (XML, ("1024", "1024.0"), Effect::Crashes, "The server throws on \"1024.0\" as memory."),
        (
            XML,
            ("preter>1", "preter>R_ALL"),
            Effect::Crashes,
            "The server throws on \"R_ALL\" as reservation-request-interpreter.",
        ),
    ] {
        let text = body.replace(right, wrong);
        let report = check(&text, cluster());
        assert_eq!((report.only().effect, &*report.only().message), (effect, message));
        assert_eq!(fixed(&text, &report.only().fixes[0]), body);
    }
}

#[test]
fn the_plan_gets_what_the_server_would_read() {
    let text = JSON.replace("1024", "1024.0");
    let report = check(&text, cluster());
    assert_eq!(underlined(&text, report.only()), "1024.0");
    assert_eq!(report.outcome["allocation"][0]["memory"], 0);
}

#[test]
fn a_field_that_is_left_out_is_added_in_the_bodys_own_words() {
    for (body, field) in [(JSON, r#" "min-concurrency": 2,"#), (XML, "<min-concurrency>2</min-concurrency>")] {
        let text = body.replace(field, "");
        let report = check(&text, cluster());
        assert!(
            report
                .only()
                .message
                .starts_with("min-concurrency is left out, so the server reads it as 0. A concurrency of 0")
        );
        let mended = check(fixed(&text, &report.only().fixes[0]), cluster());
        assert_eq!((mended.problems, &mended.value["requests"][0]["concurrency"]), (vec![], &json!(1)));
    }
}

#[test]
fn the_envelope_is_checked() {
    let message = |text: String| check(text, cluster()).only().message.clone();
    assert_eq!(
        message(JSON.replace("reservation_1_1", "1")),
        "The server needs a reservation-id like reservation_1700000000000_0001."
    );
    assert_eq!(
        message(JSON.replace("preter\": 1", "preter\": 7")),
        r#"The server throws on "7" as reservation-request-interpreter."#
    );
    assert_eq!(
        message(XML.replace("-submission-context", "")),
        "The root element must be reservation-submission-context."
    );

    let bare = &JSON[JSON.find(" {").unwrap() + 1..JSON.len() - 1];
    let report = check(bare, cluster());
    assert_eq!((report.ok, fixed(bare, &report.only().fixes[0])), (true, JSON.into()));
}

#[test]
fn edits_of_the_record_are_written_into_the_body() {
    let set = |key: &str, value: &str| Edit::new([key.into()], Action::Set { value: value.into() });
    let capability = Value::map([("memory", 1024.into()), ("vCores", 1.into())]);
    let second = Value::map([
        ("capability", capability),
        ("numContainers", 6.into()),
        ("concurrency", 3.into()),
        ("duration", 5000.into()),
    ]);
    let at = |index: usize| [Segment::from("requests"), index.into()];
    let edits = [
        set("interpreter", "R_ORDER"),
        set("recurrence", "86400000"),
        set("name", "<a & \"b\">"),
        Edit::new(at(1), Action::Insert { value: second }),
        Edit::new(at(1), Action::Move { to: 0 }),
    ];
    let record = reservation("R_ORDER", &[stage(6, 3, 5000), stage(4, 2, MINUTE)]);
    let record = with(with(record, "recurrence", "86400000"), "name", "<a & \"b\">");
    for body in [JSON, &JSON.replace(['[', ']'], ""), XML] {
        let report = check(edit(body, &edits).unwrap(), cluster());
        assert_eq!((report.problems, report.value), (vec![], record.clone()));
    }
}

#[test]
fn a_list_gives_the_real_allocations_of_existing_reservations() {
    let list = json!({"reservations": [listed("ann", 20, 0), listed("bo", 10, DAY)]}).to_string();
    let context = with(cluster(), "existing", list);
    assert_eq!(check(JSON, context.clone()).outcome["existing"], json!([span(0, 60, 30)]));

    let limited = with(context, "settings/yarn.scheduler.capacity.root.etl.instantaneous-max-capacity", "40");
    let admits = |user: Json| check(JSON, with(limited.clone(), "user", user)).ok;
    assert_eq!([admits(json!("bo")), admits(json!("ann")), admits(Json::Null)], [true, false, false]);
    assert_eq!(check(JSON, with(cluster(), "existing", "{}")).problems, []);
}

#[test]
fn each_entry_of_a_list_can_be_checked() {
    let list = json!({"reservations": [listed("ann", 20, 0), listed("bo", 10, DAY)]}).to_string();
    assert_eq!(find(&list).len(), 2);
    let second = check(&list, json!({"index": 1}));
    assert_eq!((second.problems, &second.value["recurrence"]), (vec![], &json!("86400000")));
    assert_eq!(kind("reservation").unwrap().check_list(&list, &json!({})).sorted.order, [0, 1]);
}

#[test]
fn only_a_wrapped_json_body_is_refused_by_older_servers() {
    let report = super::check(JSON, cluster());
    let message = "Hadoop 3.5 takes this body, but 3.3 and 3.4 refuse it inside reservation-submission-context.";
    assert_eq!((report.ok, &*report.only().message), (true, message));
    assert_eq!(underlined(JSON, report.only()), "\"reservation-submission-context\"");
    let both = format!("{}, {}", &JSON[..JSON.len() - 1], &JSON[JSON.find(" {").unwrap() + 2..JSON.len() - 1]);
    for body in [XML, &both] {
        assert_eq!(super::check(body, cluster()).problems, []);
    }
}

#[test]
fn only_a_respelling_is_a_safe_fix() {
    for (key, written, is_safe) in [
        ("vCores", "vcores", true),
        ("num-containers", "num_containers", true),
        ("reservation-name", "reservationName", true),
        ("duration", "duration_s", false),
        ("memory", "memoryG", false),
        ("reservation-name", "reservation-game", false),
    ] {
        for body in [JSON, XML] {
            let report = check(body.replace(key, written), cluster());
            let problem = report.problems.iter().find(|problem| problem.message.contains(written)).unwrap();
            assert_eq!(problem.fixes[0].safe, is_safe, "{written}");
        }
    }
}

#[test]
fn a_body_whose_gpu_is_dropped_does_not_fit() {
    let example = |id| willitfit::rules().find(|rule| rule.id == id).unwrap();
    let context: serde_json::Value = serde_json::from_str(example("yarn/reservation-no-room").good.context).unwrap();
    let context = super::with(context, "now", 0);
    let ignored = example("yarn/rest-ignored");
    let statuses = [ignored.good, ignored.bad].map(|body| willitfit::check_all(body.input, &context).status);
    assert_eq!(statuses, [willitfit::Status::Fits, willitfit::Status::Valid]);
}
