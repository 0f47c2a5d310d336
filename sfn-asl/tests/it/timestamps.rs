//! Timestamps, with jiff as the judge of the calendar.

use std::time::{Duration, UNIX_EPOCH};

use jiff::civil::{DateTime, date};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sfn_asl::timestamp::Timestamp;

#[test]
fn every_day_of_four_centuries_and_of_the_outer_years_is_jiffs() {
    let epoch = date(1970, 1, 1);
    for year in [0, 1, 9999].into_iter().chain(1800..2200) {
        for (month, day) in (0..=13).flat_map(|month| (0..=32).map(move |day| (month, day))) {
            let text = format!("{year:04}-{month:02}-{day:02}T00:00:00Z");
            let theirs = jiff::civil::Date::new(year, month, day).ok();
            let ours = Timestamp::parse(&text);
            assert_eq!(
                ours.map(Timestamp::seconds),
                theirs.map(|date| date.duration_since(epoch).as_secs()),
                "{text}"
            );
            assert!(ours.is_none_or(|time| time.to_string() == text), "{text}");
        }
    }
}

#[test]
fn only_the_form_that_aws_takes_is_read() {
    for text in [
        "",
        "2030-01-31",
        "2030-01-31T08:00Z",
        "2030-01-31T08:00:00",
        "2030-01-31 08:00:00Z",
        "2030-01-31t08:00:00Z",
        "2030-01-31T08:00:00z",
        "2030-01-31T08:00:00Z ",
        "2030-01-31T08:00:00.Z",
        "2030-01-31T08:00:00,5Z",
        "2030-01-31T08:00:00.1234567890Z",
        "2030-01-31T08:00:00+01",
        "2030-01-31T08:00:00+0100",
        "2030-01-31T08:00:00+24:00",
        "2030-01-31T24:00:00Z",
        "2030-01-31T08:60:00Z",
        "2030-01-31T08:00:61Z",
        "+030-01-31T08:00:00Z",
        "2030-01-31T08:00:0éZ",
    ] {
        assert_eq!(Timestamp::parse(text), None, "{text}");
    }
}

#[test]
fn a_time_after_9999_is_written_as_its_last_instant() {
    let far = UNIX_EPOCH + Duration::from_secs(1 << 38);
    assert_eq!(Timestamp::from(far).to_string(), "9999-12-31T23:59:59.999Z");
}

const ANY: &str = "(19|20)[0-9]{2}-0[1-9]-[12][0-8]T[01][0-9]:[0-5][0-9]:([0-5][0-9]|60)\
    (\\.[0-9]{1,9})?(Z|[+-][01][0-9]:[0-5][0-9])";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn offsets_and_fractions_are_jiffs(text in ANY) {
        let theirs: jiff::Timestamp = text.parse().unwrap();
        let ours = Timestamp::parse(&text).unwrap();
        prop_assert_eq!(Some(ours), Timestamp::parse(&theirs.to_string()));
        let utc: DateTime = jiff::tz::Offset::UTC.to_datetime(theirs);
        let digits = if utc.millisecond() == 0 { 0 } else { 3 };
        prop_assert_eq!(ours.to_string(), format!("{utc:.digits$}Z"));
    }
}
