mod lasting;
mod pointing;
mod quotation;
mod requested;

use proptest::prelude::*;

/// Pieces that steer a message down many paths, in any order.
const PIECES: &str = "remember|记住|把|记下来|that|：|: |，|, |。|. |?|\n|\n- |\n1. |2. |```|\"|“|”|'|’|(|)| |é|İ|yes|好|\
                      we never |以后|because |因为|I suggest |方案一|方案二|the second| or |use X|fix it|—|; |\n# |<a_b>|  |请|under ";

fn message() -> impl Strategy<Value = String> {
    let pieces: Vec<_> = PIECES.split('|').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1_000))]

    #[test]
    fn any_message_gives_well_formed_statements(message in message(), reply in message()) {
        let unasked = super::lasting(&message, Some(&reply), None).unwrap();
        prop_assert!(unasked.iter().all(|statement| statement.confidence < 1.0));
        let _ = (super::pointing(&message), super::left_out(&message));
        prop_assert!(super::said(&message, &reply).is_none_or(|said| message.contains(said)));
        for statement in super::requested(&message).into_iter().chain(unasked) {
            prop_assert!(!statement.text.is_empty());
            prop_assert_eq!(statement.text.trim(), &statement.text);
        }
    }
}
