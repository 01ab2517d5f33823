SESSION_CONFIGS = [{"name": "reliance", "app_sequence": ["reliance"], "num_demo_participants": 3}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
PARTICIPANT_FIELDS = ["arm"]
LANGUAGE_CODE = "en"
REAL_WORLD_CURRENCY_CODE = "USD"
ADMIN_USERNAME = "admin"
SECRET_KEY = "only-for-the-benchmark"
