//! The parts from which the rules' examples are put together.

/// A reservation for the first hour of 2060. The fields come after its queue, and each stage has 1,024 MB containers.
macro_rules! reservation {
    ($fields:literal, $($stage:literal),*) => {
        $crate::yarn::reservation::examples::reservation!(
            window r#""arrival": 2840140800000, "deadline": 2840144400000"#, $fields, $($stage),*
        )
    };
    (window $window:literal, $fields:literal, $($first:literal $(, $stage:literal)*)?) => {
        $crate::report::Example::of("reservation", concat!(
            "{\"queue\": \"etl\", ", $window, ",\n ", $fields, ", \"requests\": [",
            $("\n  {\"capability\": {\"memory\": 1024, \"vCores\": 1}, ", $first, "}",
            $(",\n  {\"capability\": {\"memory\": 1024, \"vCores\": 1}, ", $stage, "}",)*)?
            "]}"
        ))
    };
}
pub(super) use reservation;

/// A context in which the queue `etl` is reservable and has all of 100 GB, with any further settings.
macro_rules! cluster {
    ($($setting:literal),*) => {
        concat!(
            "{\"cluster\": {\"memory\": 102400, \"vCores\": 100}, \"settings\": {\n",
            $("  ", $setting, ",\n",)*
            "  \"yarn.resourcemanager.reservation-system.enable\": \"true\",\n",
            "  \"yarn.scheduler.capacity.root.queues\": \"etl\",\n",
            "  \"yarn.scheduler.capacity.root.etl.capacity\": \"100\",\n",
            "  \"yarn.scheduler.capacity.root.etl.reservable\": \"true\"}}"
        )
    };
}
pub(super) use cluster;

/// Ten containers together for half an hour.
pub(super) const SOUND: crate::report::Example =
    reservation!(r#""interpreter": "R_ALL""#, r#""numContainers": 10, "concurrency": 10, "duration": 1800000"#);

/// A REST body with this capability.
macro_rules! rest_body {
    ($capability:literal) => {
        $crate::report::Example::of(
            "reservation",
            concat!(
                r#"{"reservation-submission-context": {"queue": "etl", "reservation-id": "reservation_1_1",
 "reservation-definition": {"arrival": 2840140800000, "deadline": 2840144400000,
  "reservation-requests": {"reservation-request-interpreter": 1, "reservation-request": [
   {"capability": {"#,
                $capability,
                r#"}, "num-containers": 4, "min-concurrency": 2, "duration": 60000}]}}}}"#
            ),
        )
    };
}
pub(crate) use rest_body;
