"""The tables in which a front end keeps its logins. They are no part of a campaign.

On PostgreSQL they are made with the campaign, so that its owner can grant the use of them.
"""

ACCESS_TABLES = (
    """CREATE TABLE IF NOT EXISTS access_settings (campaign text NOT NULL, name text NOT NULL,
        value text NOT NULL, PRIMARY KEY (campaign, name))""",
    """CREATE TABLE IF NOT EXISTS access_people (campaign text NOT NULL, name_key text NOT NULL,
        name text NOT NULL, role text NOT NULL, PRIMARY KEY (campaign, name_key))""",
    """CREATE TABLE IF NOT EXISTS access_secrets (digest text PRIMARY KEY, campaign text NOT NULL,
        name_key text NOT NULL, kind text NOT NULL, launch integer NOT NULL, expires bigint,
        FOREIGN KEY (campaign, name_key) REFERENCES access_people ON DELETE CASCADE)""",
)
