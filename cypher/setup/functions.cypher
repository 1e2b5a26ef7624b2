// Which functions did plug-ins add? They can do anything, so a user's query may not call them.
SHOW USER DEFINED FUNCTIONS YIELD name RETURN name ORDER BY name
