use std::collections::{BTreeMap, BTreeSet};
use std::panic::{RefUnwindSafe, UnwindSafe};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use sfn_runtime::Value;
use sfn_runtime::value::{Array, Object};

fn any_json() -> impl Strategy<Value = Json> {
    let text = || "[a-c\"\\\\\n\u{1}é😀]{0,30}";
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        any::<u64>().prop_map(Json::from),
        any::<f64>().prop_map(Json::from),
        text().prop_map(Json::from),
    ];
    leaf.prop_recursive(4, 48, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Json::from),
            prop::collection::btree_map(text(), inner, 0..6).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_and_size_are_those_of_serde_json(json in any_json()) {
        let (value, text) = (Value::from(&json), json.to_string());
        prop_assert_eq!(value.size(), text.len());
        prop_assert_eq!(&value.to_json(), &text);
        prop_assert_eq!(format!("{value:#}"), format!("{json:#}"));
        prop_assert_eq!(&serde_json::to_string(&value).unwrap(), &text);
        prop_assert_eq!(&format!("{json:#}").parse::<Value>().unwrap(), &value);
        prop_assert_eq!(&Value::from_typed(&json).unwrap(), &value);
        prop_assert_eq!(&value.to_typed::<Json>().unwrap(), &json);
        prop_assert_eq!(&Value::deserialize(&json).unwrap(), &value);
        prop_assert_eq!(Json::from(value), json);
    }

    #[test]
    fn texts_are_equal_as_their_strings_are(left in "[a\"\0é]{0,3}b{0,18}", right in "[a\"\0é]{0,3}b{0,18}") {
        let parsed: Value = json!(left).to_string().parse().unwrap();
        prop_assert_eq!(parsed.as_str(), Some(left.as_str()));
        prop_assert_eq!(&parsed, &Value::from(left.as_str()));
        let other = Value::from(right.as_str());
        prop_assert_eq!(parsed == other, left == right);
        prop_assert_ne!(parsed, Value::from(format!("{left}\0")));
    }

    #[test]
    fn the_parser_accepts_what_serde_json_does(text in r#"([\[\]{}:,"\\ 01.e\-u]|true|null|"a"|d83d){0,9}"#) {
        let theirs = serde_json::from_str::<Json>(&text);
        prop_assume!(!theirs.as_ref().is_err_and(|error| error.to_string().contains("out of range")));
        prop_assert_eq!(text.parse::<Value>().is_ok(), theirs.is_ok());
    }

    #[test]
    fn writes_to_a_wide_object_leave_its_copies_alone(writes in prop::collection::vec((0..150u8, any::<i32>(), any::<bool>()), 0..300)) {
        let (mut object, mut model, mut copies) = (Object::new(), BTreeMap::new(), Vec::new());
        for (key, value, copy) in writes {
            object.insert(key.to_string(), value);
            model.insert(key.to_string(), value);
            if copy && key % 8 == 0 {
                copies.push((object.clone(), model.clone()));
            }
        }
        for (object, model) in copies.into_iter().chain([(object, model)]) {
            for key in (0..150).map(|key| key.to_string()) {
                prop_assert_eq!(object.get(&key).cloned(), model.get(&key).map(|value| Value::from(*value)));
            }
            prop_assert_eq!(Value::from(object).size(), json!(model).to_string().len());
        }
    }

    #[test]
    fn a_wide_object_keeps_the_order_of_its_keys(keys in prop::collection::vec("[a-z]{1,20}", 0..200)) {
        let object: Object = keys.iter().map(|key| (key.as_str(), key.len())).collect();
        let mut seen = BTreeSet::new();
        let distinct: Vec<_> = keys.iter().map(String::as_str).filter(|key| seen.insert(*key)).collect();
        prop_assert!(object.keys().map(|key| key.as_str()).eq(distinct.iter().copied()));
        prop_assert!(object.iter().rev().map(|(key, _)| key.as_str()).eq(distinct.into_iter().rev()));
        let value = Value::from(object);
        prop_assert_eq!(value.to_json().parse::<Value>().unwrap(), value);
    }

    #[test]
    fn pushes_to_an_array_leave_its_copies_alone(pushes in prop::collection::vec((any_json(), any::<bool>()), 0..40)) {
        let (mut array, mut model, mut copies) = (Array::default(), Vec::new(), Vec::new());
        for (item, copy) in pushes {
            array.push(&item);
            model.push(item);
            if copy {
                copies.push((array.clone(), model.clone()));
            }
        }
        for (array, model) in copies.into_iter().chain([(array, model)]) {
            let (value, text) = (Value::from(array), json!(model).to_string());
            prop_assert_eq!(value.size(), text.len());
            prop_assert_eq!(value.to_json(), text);
        }
    }
}

#[test]
fn a_value_is_three_words_and_goes_anywhere() {
    fn size<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() -> usize {
        size_of::<T>()
    }
    assert_eq!(size::<Value>(), 24);
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Everything {
    variants: Vec<Variant>,
    by_number: BTreeMap<i8, (char, Option<bool>)>,
    wide: (i128, u128),
    single: f32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Variant {
    Unit,
    Newtype(u8),
    Tuple(u8, ()),
    Struct { name: String },
}

#[test]
fn types_convert_as_they_would_through_text() {
    let typed = Everything {
        variants: vec![
            Variant::Unit,
            Variant::Newtype(1),
            Variant::Tuple(2, ()),
            Variant::Struct { name: "a".into() },
        ],
        by_number: [(-3, ('é', None))].into(),
        wide: (i128::MIN, u128::MAX),
        single: 0.1,
    };
    let value = Value::from_typed(&typed).unwrap();
    assert_eq!(value.to_json(), serde_json::to_string(&typed).unwrap());
    assert_eq!(value.to_typed::<Everything>().unwrap(), typed);
}

#[test]
fn a_conversion_error_gives_the_path_and_not_the_data() {
    let value = Value::from(json!({"cards": [1, "4111 1111 1111 1111"]}));
    let error = value.to_typed::<BTreeMap<String, Vec<u64>>>().unwrap_err();
    assert_eq!(
        error.to_string(),
        "invalid type: string, expected u64 at $.cards[1]"
    );
}

#[test]
fn long_numbers_keep_their_digits() {
    let text =
        "[123456789012345678901234567890123456789012,0.1000000000000000055511,1e400,1e-400,1.0,-7]";
    let value: Value = text.parse().unwrap();
    assert_eq!((value.to_json().as_str(), value.size()), (text, text.len()));
}

#[test]
fn a_syntax_error_gives_its_line_and_column() {
    let error = "{\n  \"é\": 1,\n}".parse::<Value>().unwrap_err();
    assert_eq!(
        error.to_string(),
        "expected a key in double quotes at line 3, column 1"
    );
}

#[test]
fn nesting_is_bounded_on_every_way_in() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let deepest: Value = nested(Value::MAX_DEPTH).parse().unwrap();
    assert_eq!(Value::from_typed(&deepest).unwrap(), deepest);
    assert_eq!(deepest.to_typed::<Value>().unwrap(), deepest);
    assert!(nested(Value::MAX_DEPTH + 1).parse::<Value>().is_err());
    assert!(nested(1_000_000).parse::<Value>().is_err());
    assert!(Value::from_typed(&[deepest]).is_err());

    let objects = r#"{"a":"#.repeat(Value::MAX_DEPTH) + "1" + &"}".repeat(Value::MAX_DEPTH);
    let deepest: Value = objects.parse().unwrap();
    assert_eq!(Value::from_typed(&deepest).unwrap(), deepest);
    assert_eq!(deepest.to_typed::<Value>().unwrap(), deepest);
    assert_eq!(deepest.to_string(), objects);

    let by_hand = (0..100_000).fold(Value::Null, |inner, _| vec![inner].into());
    assert!(serde_json::to_string(&by_hand).is_err());
}
