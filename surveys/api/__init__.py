"""The API's routes for surveys, responses, invitations and teams."""
